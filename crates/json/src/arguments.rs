//! Reading the values that a caller passed, with a message that names the wrong one.

use std::sync::Arc;

use glasswing::{Language, Shader, Stage};

use crate::{Fault, Value};

/// A value, and what the caller knows it as.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub name: &'a str,
    pub value: &'a Value,
}

impl<'a> Argument<'a> {
    /// A field of an object. One that is missing reads as null.
    pub fn field(object: &'a Value, name: &'a str) -> Self {
        let entries = if let Value::Map(entries) = object { &entries[..] } else { &[] };
        Argument { name, value: entries.iter().find(|(key, _)| key == name).map_or(&Value::Null, |(_, value)| value) }
    }

    pub fn if_given(self) -> Option<Self> {
        (!matches!(self.value, Value::Null)).then_some(self)
    }

    pub fn wrong_type(self, expected: &str) -> Fault {
        Fault::Type(format!("`{}` must be {expected}", self.name))
    }

    pub fn flag(self) -> Result<bool, Fault> {
        let &Value::Bool(flag) = self.value else { return Err(self.wrong_type("true or false")) };
        Ok(flag)
    }

    pub fn text(self) -> Result<&'a str, Fault> {
        let Value::Text(text) = self.value else { return Err(self.wrong_type("a string")) };
        Ok(text)
    }

    pub fn count(self) -> Result<u32, Fault> {
        let count = if let Value::Number(digits) = self.value { digits.parse().ok() } else { None };
        count.ok_or_else(|| self.wrong_type("a whole number from 0 to 4294967295"))
    }

    /// The entries that have a value, in the order of their names.
    pub fn entries(self) -> Result<impl Iterator<Item = Argument<'a>>, Fault> {
        let Value::Map(entries) = self.value else { return Err(self.wrong_type("a mapping of names to values")) };
        Ok(entries.iter().filter_map(|(name, value)| Argument { name, value }.if_given()))
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T, Fault> {
        choose(self.name, self.text()?, choices)
    }
}

/// The value in the row called `word`. `subject` is for the message.
pub fn choose<T: Copy>(subject: &str, word: &str, choices: &[(&str, T)]) -> Result<T, Fault> {
    choices.iter().find(|&&(name, _)| name == word).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        Fault::Value(format!("`{subject}` takes no `{word}`, only: {}", names.join(", ")))
    })
}

/// As reflection spells them.
const STAGES: &[(&str, Stage)] = &[
    ("vertex", Stage::Vertex),
    ("tess_control", Stage::TessControl),
    ("tess_evaluation", Stage::TessEvaluation),
    ("geometry", Stage::Geometry),
    ("fragment", Stage::Fragment),
    ("compute", Stage::Compute),
    ("task", Stage::Task),
    ("mesh", Stage::Mesh),
    ("ray_generation", Stage::RayGeneration),
    ("any_hit", Stage::AnyHit),
    ("closest_hit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("intersection", Stage::Intersection),
    ("callable", Stage::Callable),
    ("library", Stage::Library),
];

const LANGUAGES: &[(&str, Language)] = &[("glsl", Language::Glsl), ("hlsl", Language::Hlsl)];

pub fn shader(description: &Value, text: Arc<str>) -> Result<Shader, Fault> {
    let given = |name| Argument::field(description, name).if_given();
    let name = Argument::field(description, "name").text()?;
    let stage = match given("stage") {
        Some(stage) => stage.choice(STAGES)?,
        None => Stage::from_path(name).ok_or_else(|| {
            Fault::Value(format!("the name `{name}` gives no stage: end it in .vert, .frag and so on, or pass `stage`"))
        })?,
    };
    let shader = Shader::new(name, text, stage);
    Ok(match given("language") {
        Some(language) => shader.language(language.choice(LANGUAGES)?),
        None => shader,
    })
}

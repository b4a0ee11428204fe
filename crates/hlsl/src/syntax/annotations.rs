//! What a declaration says besides its type and name: modifiers, semantics, registers and offsets.

use glasswing_base::{Name, Span};
use glasswing_preprocess::TokenKind as T;
use glasswing_tree::{BuiltIn, Flags, ImageFormat, Layout, LayoutFlags, MatrixOrder, Packing, Primitive};

use super::Parsed;
use crate::Translator;
use crate::expression::Bits;
use crate::words::{MeshRole, Modifier, Word};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u16 {
        const STATIC = 1;
        const CONST = 1 << 1;
        const UNIFORM = 1 << 2;
        const GROUP_SHARED = 1 << 3;
        const IN = 1 << 4;
        const OUT = 1 << 5;
        /// `[[vk::combinedImageSampler]]`
        const COMBINED = 1 << 6;
        /// `[[vk::image_format("unknown")]]`
        const UNKNOWN_FORMAT = 1 << 7;
        /// The format is from `[[vk::image_format]]`. glslang's own ways of stating one take any.
        const CHECKED_FORMAT = 1 << 8;
    }
}

/// `register(t3, space1)`
#[derive(Clone, Copy, Debug, Default)]
pub struct Register {
    /// The class in lower case, and the number.
    pub slot: Option<(char, u32)>,
    pub space: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Notes {
    pub modifiers: Modifiers,
    pub flags: Flags,
    /// Its `semantic` is in upper case.
    pub layout: Layout,
    pub register: Register,
    /// From `[[vk::builtin]]`.
    pub built_in: Option<BuiltIn>,
    /// What a geometry shader receives.
    pub primitive: Option<Primitive>,
    pub counter_binding: Option<u32>,
    pub mesh: Option<MeshRole>,
    /// From `[[vk::ext_builtin_input]]` or `[[vk::ext_builtin_output]]`: which, and the built-in's number.
    pub numbered_built_in: Option<(glasswing_tree::Storage, glasswing_tree::NodeId)>,
    pub bits: Option<Bits>,
}

impl Notes {
    /// Whether any of `modifiers` is there.
    pub fn has(&self, modifiers: Modifiers) -> bool {
        self.modifiers.intersects(modifiers)
    }
}

/// The bytes of a constant register.
const REGISTER_SIZE: u32 = 16;

impl Translator<'_> {
    /// A modifier's word is a name if what follows could only follow a name.
    pub(super) fn is_modifier_at(&self, place: usize) -> bool {
        match self.word_at(place) {
            Word::Modifier(Modifier::Mesh(_))
                if self
                    .lookup(self.token_at(place).name())
                    .is_some_and(|it| matches!(it, crate::scope::Symbol::Type(_))) =>
            {
                false
            }
            Word::Modifier(_) => self.token_at(place + 1).kind == T::Identifier,
            Word::Plain if self.token_at(place + 1).kind == T::LeftParen && self.is_text_at(place, "layout") => {
                let end = self.after_group(place + 1, T::LeftParen, T::RightParen);
                end.is_some_and(|end| self.token_at(end).kind == T::Identifier)
            }
            _ => false,
        }
    }

    pub(super) fn modifiers(&mut self, notes: &mut Notes) -> Parsed<()> {
        while self.is_modifier_at(self.cursor.at) {
            let word = self.word();
            self.bump();
            let Word::Modifier(modifier) = word else {
                self.layout_list(notes)?;
                continue;
            };
            match modifier {
                Modifier::Static => notes.modifiers |= Modifiers::STATIC,
                Modifier::Const => notes.modifiers |= Modifiers::CONST,
                Modifier::Uniform => notes.modifiers |= Modifiers::UNIFORM,
                Modifier::GroupShared => notes.modifiers |= Modifiers::GROUP_SHARED,
                Modifier::In => notes.modifiers |= Modifiers::IN,
                Modifier::Out => notes.modifiers |= Modifiers::OUT,
                Modifier::InOut => notes.modifiers |= Modifiers::IN | Modifiers::OUT,
                Modifier::Flag(flag) => notes.flags |= flag,
                Modifier::Order(order) => notes.layout.matrix = Some(order),
                Modifier::Primitive(primitive) => notes.primitive = Some(primitive),
                Modifier::Mesh(role) => notes.mesh = Some(role),
                Modifier::Idle => {}
            }
            self.has_precise |= notes.flags.contains(Flags::NO_CONTRACTION);
        }
        Ok(())
    }

    /// The list after `layout`, which glslang takes over from GLSL.
    fn layout_list(&mut self, notes: &mut Notes) -> Parsed<()> {
        self.expect(T::LeftParen, "`(`")?;
        while !self.eat(T::RightParen) {
            let (name, span) = self.identifier()?;
            let value = if self.eat(T::Equal) { Some(self.constant_number("a layout's value")?) } else { None };
            let (layout, text) = (&mut notes.layout, self.text(name).to_ascii_lowercase());
            match (text.as_str(), value) {
                ("set", Some(_)) => layout.set = value,
                ("binding", Some(_)) => layout.binding = value,
                ("offset", Some(_)) => layout.offset = value,
                ("location", Some(_)) => layout.location = value,
                ("component", Some(_)) => layout.component = value,
                ("index", Some(_)) => layout.index = value,
                ("constant_id", Some(_)) => layout.constant_id = value,
                ("input_attachment_index", Some(_)) => layout.input_attachment_index = value,
                ("push_constant", None) => layout.flags |= LayoutFlags::PUSH_CONSTANT,
                ("std140", None) => layout.packing = Some(Packing::Std140),
                ("std430", None) => layout.packing = Some(Packing::Std430),
                ("row_major", None) => layout.matrix = Some(MatrixOrder::ColumnMajor),
                ("column_major", None) => layout.matrix = Some(MatrixOrder::RowMajor),
                _ if ImageFormat::from_name(&text).is_some() => layout.format = ImageFormat::from_name(&text),
                _ => _ = error!(self, BAD_MODIFIER, span, "`{text}` is not a layout that HLSL takes in this form"),
            }
            self.eat(T::Comma);
        }
        Ok(())
    }

    /// What follows a declared name: any of `: SEMANTIC`, `: register(..)`, `: packoffset(..)` and `<annotations>`.
    pub(super) fn annotations(&mut self, notes: &mut Notes) -> Parsed<()> {
        loop {
            if self.is_at(T::Less) {
                self.skip_group(T::Less, T::Greater)?;
            } else if !self.is_at(T::Colon) || self.kind_after(1) != T::Identifier {
                return Ok(());
            } else {
                self.bump();
                let name = self.bump().name();
                match (self.text(name), self.is_at(T::LeftParen)) {
                    ("register", true) => self.register(notes)?,
                    ("packoffset", true) => self.pack_offset(notes)?,
                    ("layout", true) => self.layout_list(notes)?,
                    // Payload access qualifiers are promises that SPIR-V has no use for.
                    ("read" | "write", true) => self.skip_group(T::LeftParen, T::RightParen)?,
                    (text, _) => notes.layout.semantic = Some(self.intern(&text.to_ascii_uppercase())),
                }
            }
        }
    }

    /// The letter and the number of a name such as `t3`.
    fn slot(&self, name: Name) -> Option<(char, Option<u32>)> {
        let mut letters = self.text(name).chars();
        let class = letters.next()?.to_ascii_lowercase();
        Some((class, if letters.as_str().is_empty() { None } else { Some(letters.as_str().parse().ok()?) }))
    }

    fn register(&mut self, notes: &mut Notes) -> Parsed<()> {
        self.bump();
        loop {
            let (name, span) = self.identifier()?;
            let mut extra = 0;
            if self.eat(T::LeftBracket) {
                extra = self.constant_number("a register's index")?;
                self.expect(T::RightBracket, "`]`")?;
            }
            match (self.text(name).strip_prefix("space").and_then(|number| number.parse().ok()), self.slot(name)) {
                (Some(space), _) => notes.register.space = Some(space),
                (_, Some((class @ ('b' | 'c' | 's' | 't' | 'u'), number))) => {
                    notes.register.slot = Some((class, number.unwrap_or(0).saturating_add(extra)));
                }
                _ if self.is_at(T::Comma) => warning!(self, IGNORED, span, "a register's profile has no effect"),
                (_, Some(_)) => warning!(self, IGNORED, span, "this class of register has no effect"),
                _ => self.bad_register(span),
            }
            if !self.eat(T::Comma) {
                return self.expect(T::RightParen, "`)`").map(drop);
            }
        }
    }

    fn bad_register(&mut self, span: Span) {
        error!(self, BAD_MODIFIER, span, "expected a register such as `t3`, or a space such as `space1`");
    }

    fn pack_offset(&mut self, notes: &mut Notes) -> Parsed<()> {
        self.bump();
        let (name, span) = self.identifier()?;
        let mut component = Some(0);
        if self.eat(T::Dot) {
            let letter = self.identifier()?.0;
            component = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|&it| it == self.text(letter));
        }
        match (self.slot(name), component) {
            (Some(('c', number)), Some(component)) => {
                let offset =
                    |number: u32| number.saturating_mul(REGISTER_SIZE).saturating_add(component as u32 % 4 * 4);
                notes.layout.offset = number.map(offset);
            }
            _ => _ = error!(self, BAD_MODIFIER, span, "`packoffset` takes a place such as `c2` or `c2.y`"),
        }
        self.expect(T::RightParen, "`)`").map(drop)
    }
}

//! What stands between `[` and `]`: where a built-in is visible, and the gates that its uses must pass.

use std::collections::BTreeSet;

use crate::Result;

const NEVER: u16 = u16::MAX;
const ALL_VERSIONS: [u16; 2] = [0, NEVER];
const NO_VERSIONS: [u16; 2] = [NEVER, 0];

/// In the order of `Stage`.
const STAGES: [&str; 14] = [
    "vert", "tesc", "tese", "geom", "frag", "comp", "rgen", "rint", "rahit", "rchit", "rmiss", "rcall", "task", "mesh",
];

/// Bits 0 to 3 stand for no target, OpenGL, Vulkan and relaxed Vulkan.
const TARGETS: [(&str, u8); 5] =
    [("no-spirv", 0b0001), ("no-vulkan", 0b0011), ("spirv", 0b1110), ("vulkan", 0b1100), ("relaxed", 0b1000)];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Condition {
    /// The first and last version for core, for compatibility and for ES.
    pub versions: [[u16; 2]; 3],
    pub stages: u16,
    pub targets: u8,
    /// Each as a Rust expression.
    pub gates: BTreeSet<String>,
}

impl Condition {
    pub const ALWAYS: Condition =
        Condition { versions: [ALL_VERSIONS; 3], stages: (1 << STAGES.len()) - 1, targets: 15, gates: BTreeSet::new() };

    pub fn parse(text: &str) -> Result<Condition> {
        let mut condition = Condition::ALWAYS;
        let (visible, needs) = text.split_once("needs ").map_or((text, None), |(a, b)| (a, Some(b)));
        condition.gates.extend(needs.map(gate));
        let mut words = visible.split_whitespace().peekable();
        if let Some(desktop) = words.next_if(|word| !word.starts_with(|c: char| c.is_alphabetic() || c == '!')) {
            let (desktop, es) = (versions(desktop)?, versions(words.next().ok_or("the ES versions are missing")?)?);
            condition.versions = [desktop, desktop, es];
        }
        let mut named_stages = 0;
        for word in words {
            let stage = STAGES.iter().position(|&stage| stage == word.trim_start_matches('!'));
            match (word, stage, TARGETS.iter().find(|row| row.0 == word)) {
                ("compatibility", ..) => condition.versions[1][1] = NEVER,
                ("only-compatibility", ..) => condition.versions = [NO_VERSIONS, condition.versions[1], NO_VERSIONS],
                (_, Some(stage), _) if word.starts_with('!') => condition.stages &= !(1 << stage),
                (_, Some(stage), _) => named_stages |= 1 << stage,
                (_, _, Some(row)) => condition.targets &= row.1,
                _ => return Err(format!("`{word}` is no condition").into()),
            }
        }
        if named_stages != 0 {
            condition.stages &= named_stages;
        }
        Ok(condition)
    }

    pub fn and(&self, other: &Condition) -> Condition {
        let both = |family: usize| {
            let (a, b) = (self.versions[family], other.versions[family]);
            Some([a[0].max(b[0]), a[1].min(b[1])]).filter(|[first, last]| first <= last).unwrap_or(NO_VERSIONS)
        };
        Condition {
            versions: [both(0), both(1), both(2)],
            stages: self.stages & other.stages,
            targets: self.targets & other.targets,
            gates: &self.gates | &other.gates,
        }
    }

    pub fn is_possible(&self) -> bool {
        self.versions != [NO_VERSIONS; 3] && self.stages != 0 && self.targets != 0
    }
}

/// `-`, `FIRST` or `FIRST..LAST`.
fn versions(word: &str) -> Result<[u16; 2]> {
    Ok(match word.split_once("..") {
        _ if word == "-" => NO_VERSIONS,
        Some((first, last)) => [first.parse()?, last.parse()?],
        None => [word.parse()?, NEVER],
    })
}

/// A version, extensions or both; and after a `/`, the same for ES if it differs.
fn gate(text: &str) -> String {
    let side = |text: &str| {
        let mut words = text.split_whitespace().peekable();
        let since = words.next_if(|word| word.parse::<u16>().is_ok()).unwrap_or("Gate::NEVER").to_owned();
        (since, words.collect::<Vec<_>>().join(", "))
    };
    let (desktop, es) = text.split_once('/').unwrap_or((text, text));
    let ((desktop, desktop_extensions), (es, es_extensions)) = (side(desktop), side(es));
    if desktop_extensions == es_extensions {
        format!("Gate::since({desktop}, {es}).or(&[{es_extensions}])")
    } else {
        format!("Gate::since({desktop}, {es}).or_desktop(&[{desktop_extensions}]).or_es(&[{es_extensions}])")
    }
}

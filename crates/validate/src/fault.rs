//! A broken rule, and the macros that state rules.

use std::fmt;

use crate::module::Inst;

/// The family of rules that a module breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    /// Such as `E2001`.
    pub id: &'static str,
    pub summary: &'static str,
}

macro_rules! codes {
    ($($name:ident = $id:literal, $summary:literal;)*) => {
        impl Code {
            $(#[doc = $summary] pub const $name: Code = Code { id: $id, summary: $summary };)*
            pub const ALL: &[Code] = &[$(Code::$name),*];
        }
    };
}

codes! {
    BINARY = "E2001", "The words do not form a SPIR-V module.";
    UNSUPPORTED = "E2002", "The module is of a kind that the validator does not support.";
    LIMIT = "E2003", "The module exceeds a limit.";
    ORDER = "E2004", "An instruction is out of place.";
    ID = "E2005", "An id is not defined once, before its uses.";
    FEATURE = "E2006", "A capability, an extension or a version is missing or not allowed.";
    TYPE = "E2007", "A type is declared wrongly.";
    CONSTANT = "E2008", "A constant is declared wrongly.";
    OPERAND = "E2009", "An operand or a result does not fit its instruction.";
    MEMORY = "E2010", "A variable or a pointer is misused.";
    IMAGE = "E2011", "An image or a sampler is misused.";
    SYNCHRONIZATION = "E2012", "A scope, an atomic operation or its memory semantics are wrong.";
    FLOW = "E2013", "The control flow is malformed or not structured.";
    FUNCTION = "E2014", "A function or a call is wrong.";
    STAGE = "E2015", "A stage uses what it does not have.";
    DECORATION = "E2016", "A decoration is missing or misplaced.";
    LAYOUT = "E2017", "A block breaks the rules of its memory layout.";
    ENTRY_POINT = "E2018", "An entry point or an execution mode is wrong.";
    INTERFACE = "E2019", "The inputs, outputs or resources of an entry point are wrong.";
    BUILT_IN = "E2020", "A built-in variable is misused.";
    DEBUG = "E2021", "The debug information is malformed.";
}

/// The first rule that a module breaks. It is boxed, so that a passing check returns one word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    code: Code,
    message: String,
    vuid: Option<String>,
    word: Option<usize>,
}

pub(crate) type Checked<T = ()> = Result<T, Fault>;

impl Fault {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(code: Code, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Details { code, message: message.to_string(), vuid: None, word: None }))
    }

    /// Names one of Vulkan's standalone rules, or any other by its whole VUID. An empty name is none.
    #[cold]
    pub(crate) fn rule(mut self, name: &str) -> Self {
        let prefix = if name.starts_with("VUID-") { "" } else { "VUID-StandaloneSpirv-" };
        self.0.vuid = (!name.is_empty()).then(|| format!("{prefix}{name}"));
        self
    }

    /// Blames `inst`, unless a rule has blamed another already.
    pub(crate) fn at(self, inst: &Inst) -> Self {
        self.at_word(inst.at as usize)
    }

    #[cold]
    pub(crate) fn at_word(mut self, word: usize) -> Self {
        self.0.word = self.0.word.or((word != 0).then_some(word));
        self
    }

    pub fn code(&self) -> Code {
        self.0.code
    }

    /// The rule in plain words. Ids are spelt `%12`.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The rule's name in the Vulkan specification, if it is from there.
    pub fn vuid(&self) -> Option<&str> {
        self.0.vuid.as_deref()
    }

    /// The position of the first word of the instruction at fault, if one is.
    pub fn word(&self) -> Option<usize> {
        self.0.word
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        self.vuid().map_or(Ok(()), |vuid| write!(f, " [{vuid}]"))
    }
}

impl std::error::Error for Fault {}

/// Returns a fault with the `CODE` of the file. A VUID in brackets may come before the message.
macro_rules! fail {
    ([$vuid:expr], $($message:tt)+) => {
        return Err($crate::Fault::new(CODE, format_args!($($message)+)).rule($vuid))
    };
    ($($message:tt)+) => {
        return Err($crate::Fault::new(CODE, format_args!($($message)+)))
    };
}

/// States a rule: what must hold, and then the arguments of [`fail!`].
macro_rules! ensure {
    ($holds:expr, $($fault:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            fail!($($fault)+);
        }
    }};
}

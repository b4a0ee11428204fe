//! The help of a command line, made from its table.

use super::{CommandLine, Effect, Flag, Value};

const WIDTH: usize = 110;
/// The column at which each flag's text starts.
const TEXT_COLUMN: usize = 34;

impl<A> CommandLine<A> {
    pub fn help(&self) -> String {
        let mut help = format!("{}\n", self.introduction);
        for section in self.sections {
            help.extend(["\n", section.title, "\n"]);
            section.flags.iter().for_each(|flag| flag.write_help(&mut help));
        }
        help
    }
}

impl<A> Flag<A> {
    fn write_help(&self, out: &mut String) {
        let value = match self.value {
            Value::None => String::new(),
            Value::Attached(name) => name.to_owned(),
            Value::Next(name) | Value::Either(name) => format!(" {name}"),
        };
        let end = wrap(&format!("{}{value}", self.spellings.join(", ")), 0, 2, out);
        let column = if end + 2 > TEXT_COLUMN {
            out.push('\n');
            0
        } else {
            end
        };
        let start = match self.effect {
            Effect::Ignore => "no effect: ",
            Effect::Refuse => "refused: ",
            Effect::Set(_) | Effect::Read(_) => "",
        };
        wrap(&format!("{start}{}", self.help), column, TEXT_COLUMN, out);
        out.push('\n');
    }
}

/// Appends words from `column` on, in lines that start at `indent`. Gives the column at which they end.
fn wrap(text: &str, mut column: usize, indent: usize, out: &mut String) -> usize {
    for word in text.split(' ') {
        if column > indent && column + 1 + word.len() > WIDTH {
            out.push('\n');
            column = 0;
        }
        let gap = if column < indent { indent - column } else { 1 };
        out.extend([&" ".repeat(gap), word]);
        column += gap + word.len();
    }
    column
}

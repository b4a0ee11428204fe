//! Random expressions.

use super::types::Type::{self, *};
use super::{Access, Direction, Function, Generator, Variable};

/// The letters that follow `$` in a form, with the type of the operand that each stands for. Beside them, `t` is the
/// result's own type and `k` a `uint` literal.
const OPERANDS: [(&str, Type); 15] = [
    ("u", Uint),
    ("i", Int),
    ("b", Bool),
    ("f", Float),
    ("h", Short),
    ("l", Long),
    ("2", Uvec2),
    ("3", Uvec3),
    ("4", Uvec4),
    ("v", Vec2),
    ("w", Vec3),
    ("m", Mat2),
    ("n", Mat2x3),
    ("a", Array),
    ("s", Inner),
];

impl Generator {
    /// An expression that may be stored: any floats in it are within ±16.
    pub(super) fn stored(&mut self, ty: Type, depth: usize) -> String {
        let choice = if depth == 0 { 0 } else { self.below(10) };
        match choice {
            0 | 1 => self.leaf(ty),
            2 => self.call(Some(ty), depth - 1).unwrap_or_else(|| self.leaf(ty)),
            3 => self.fill((self.dialect.choice)(ty), ty, depth - 1),
            4 | 5 if !ty.parts().is_empty() => self.construct(ty, depth - 1),
            _ => {
                let form = self.pick((self.dialect.forms)(ty));
                let text = self.fill(form, ty, depth - 1);
                match ty {
                    Float | Vec2 | Vec3 => format!("clamp({text}, -16.0, 16.0)"),
                    Mat2 | Mat2x3 => format!("bounded({text})"),
                    _ => text,
                }
            }
        }
    }

    pub(super) fn fill(&mut self, form: &str, ty: Type, depth: usize) -> String {
        let mut pieces = form.split('$');
        let mut text = pieces.next().unwrap_or_default().to_string();
        for (letter, rest) in pieces.map(|piece| piece.split_at(1)) {
            text += &match OPERANDS.iter().find(|(name, _)| *name == letter) {
                Some(&(_, operand)) => self.stored(operand, depth),
                None if letter == "t" => self.stored(ty, depth),
                None => self.literal(Uint),
            };
            text += rest;
        }
        text
    }

    fn leaf(&mut self, ty: Type) -> String {
        let place = if self.one_in(5) { None } else { self.place(ty, Access::Read) };
        place.unwrap_or_else(|| match ty {
            // Global initializers are constant.
            Uint if self.budget > 0 && !self.one_in(3) => {
                self.pick(&["ID", "ID", "(SPECIAL * ID)", "given[1].y", "SLOT(1u)"]).into()
            }
            Int if self.budget > 0 && self.one_in(2) => "(int(ID) - 3)".into(),
            Bool if self.budget > 0 && self.one_in(2) => format!("(ID < {}u)", self.below(8)),
            Float if self.budget > 0 && self.one_in(2) => "float(ID)".into(),
            Uint | Int | Bool | Float => self.literal(ty),
            Short | Long => format!("({})({})", self.type_name(ty), self.leaf(Uint)),
            _ => self.construct(ty, 0),
        })
    }

    /// Its type is spelt out, since a bare literal of HLSL has none of its own.
    fn literal(&mut self, ty: Type) -> String {
        match ty {
            Uint => format!("{}u", self.pick(&[0, 0, 1, 1, 2, 3, 7, 31, 1000, 1 << 31, u32::MAX])),
            Int => format!("int({})", self.pick(&[0, 1, -1, 2, -7, 100, i32::MAX])),
            Bool => self.pick(&["true", "false"]).into(),
            _ => format!("({:.1}f)", self.pick(&[0.0, 1.0, -1.0, 2.0, 5.0, -16.0])),
        }
    }

    fn construct(&mut self, ty: Type, depth: usize) -> String {
        let parts: Vec<String> = ty.parts().iter().map(|&(_, part)| self.stored(part, depth.min(1))).collect();
        format!("{}({})", (self.dialect.constructor)(ty), parts.join(", "))
    }

    /// A variable, or a part of one, that has this type.
    pub(super) fn place(&mut self, wanted: Type, access: Access) -> Option<String> {
        let variable = self.variable_holding(wanted, access)?;
        Some(self.part_of(&self.variables[variable].clone(), wanted))
    }

    fn variable_holding(&mut self, wanted: Type, access: Access) -> Option<usize> {
        let fits = |&at: &usize| self.variables[at].ty.holds(wanted) && self.variables[at].access >= access;
        let fitting: Vec<usize> = (0..self.variables.len()).filter(fits).collect();
        (!fitting.is_empty()).then(|| self.pick(&fitting))
    }

    fn part_of(&mut self, variable: &Variable, wanted: Type) -> String {
        let (mut text, mut ty) = (variable.name.clone(), variable.ty);
        while ty != wanted {
            if ty.swizzles_to(wanted) {
                let mut letters: Vec<char> = "xyzw".chars().take(ty.parts().len()).collect();
                text.push('.');
                wanted.parts().iter().for_each(|_| text.push(letters.remove(self.below(letters.len()))));
                break;
            }
            let parts: Vec<_> = ty.parts().iter().copied().filter(|(_, part)| part.holds(wanted)).collect();
            let (selector, part) = self.pick(&parts);
            if selector.starts_with('[') && self.budget > 0 && self.one_in(4) {
                self.budget -= 1;
                text += &format!("[{} % {}u]", self.leaf(Uint), parts.len());
            } else {
                text += selector;
            }
            ty = part;
        }
        text
    }

    /// A call of a function that gives `wanted`, or of any function.
    pub(super) fn call(&mut self, wanted: Option<Type>, depth: usize) -> Option<String> {
        let fits =
            |function: &&Function| function.size < self.budget && (wanted.is_none() || function.result == wanted);
        let fitting: Vec<_> = self.functions.iter().filter(fits).cloned().collect();
        let function = (!fitting.is_empty()).then(|| self.pick(&fitting))?;
        self.budget -= function.size;
        let before = self.variables.clone();
        let arguments: Option<Vec<String>> = function
            .parameters
            .iter()
            .map(|parameter| self.argument(parameter.direction, parameter.ty, depth))
            .collect();
        self.variables = before;
        Some(format!("{}({})", function.name, arguments?.join(", ")))
    }

    fn argument(&mut self, direction: Direction, ty: Type, depth: usize) -> Option<String> {
        match direction {
            Direction::In => Some(self.stored(ty, depth)),
            _ if self.dialect.copies_every_argument => self.place(ty, Access::Write),
            // The rest of the call must not see the variable.
            _ => {
                let at = self.variable_holding(ty, Access::Lend)?;
                let variable = self.variables.remove(at);
                Some(self.part_of(&variable, ty))
            }
        }
    }
}

//! Random expressions.

use super::Generator;
use super::types::Type::{self, *};

/// The forms of expression that give each type. `$` and a letter stand for an operand: `u`, `i`, `b` and `f` for the
/// scalars, `2` and `4` for `uvec2` and `uvec4`, `v` for `vec2`, `m` for `mat2`, `s` for a struct, `t` for the
/// result's own type, and `k` for a `uint` literal. Float operands are within ±16.
fn forms(ty: Type) -> &'static [&'static str] {
    match ty {
        Uint => &[
            "($u + $u)",
            "($u - $u)",
            "($u * $u)",
            "($u & $u)",
            "($u | $u)",
            "($u ^ $u)",
            "(~$u)",
            "($u / ($u | 1u))",
            "($u % ($u | 1u))",
            "($u << ($u & 31u))",
            "($u >> ($u & 31u))",
            "(($u + $k) - $k)",
            "($k - ($u + $k))",
            "(($u - $k) + $k)",
            "(($u * $k) * $k)",
            "(($u & $k) & $k)",
            "(($u ^ $k) ^ $k)",
            "min($u, $u)",
            "max($u, $u)",
            "uint($i)",
            "uint($b)",
            "uint(int($f))",
            "uint(bitCount($u))",
            "uint(findMSB($u))",
            "TABLE[$u & 3u]",
            "SLOT($u)",
            "given[$u & 1u][$u & 3u]",
            "$4[$u & 3u]",
            "$2.y",
        ],
        Int => &[
            "($i + $i)",
            "($i - $i)",
            "($i * $i)",
            "(-$i)",
            "($i + -$i)",
            "($i >> ($u & 31u))",
            "($i / int(($u & 7u) + 1u))",
            "(($i & 1023) % int(($u & 7u) + 1u))",
            "abs($i >> 1)",
            "sign($i)",
            "min($i, $i)",
            "clamp($i, -5, 9)",
            "int($u)",
            "int($f)",
            "findLSB($i)",
            "findMSB($i)",
        ],
        Bool => &[
            "($u < $u)",
            "($u >= $u)",
            "($i <= $i)",
            "($i > $i)",
            "($u == $u)",
            "(($u & 1u) != 0u)",
            "(($u & 2u) == 0u)",
            "($f < $f)",
            "($f == $f)",
            "($b && $b)",
            "($b || $b)",
            "($b ^^ $b)",
            "($b == $b)",
            "(!$b)",
            "!($u <= $u)",
            "!($i < $i)",
            "bool($u)",
            "($2 == $2)",
            "any(lessThan($4, $4))",
            "($s != $s)",
        ],
        Float => &[
            "($f + $f)",
            "($f - $f)",
            "($f * $f)",
            "(-$f)",
            "($f * 2.0 * 3.0)",
            "($f * 4.0 / 2.0)",
            "(-$f * -$f)",
            "abs($f)",
            "max($f, $f)",
            "floor($f * 0.5)",
            "dot($v, $v)",
            "float($u & 15u)",
            "float($b)",
            "step($f, $f)",
        ],
        Uvec2 => &["($t + $t)", "($t * $u)", "$4.wy", "uvec2($u)", "($t ^ $t.yx)"],
        Uvec3 => &["($t - $t)", "uvec3($2, $u)", "uvec3($u, $2)", "$4.zzx", "min($t, $t)"],
        Uvec4 => &[
            "($t + $t)",
            "($t & $t)",
            "uvec4($2, $2)",
            "uvec4($u, $2, $k)",
            "$2.xyyx",
            "given[$u & 1u]",
            "uvec4($t.zy, $t.xw)",
            "mix($t, $t, lessThan($t, $t))",
        ],
        Vec2 => {
            &["($v + $v)", "($v * $v.yx)", "($v * $f)", "($v * vec2($f))", "($m * $v)", "($v * $m)", "vec2($2 & 7u)"]
        }
        Mat2 => &["($m * $m)", "($m + $m)", "($m * $f)", "transpose($m)", "outerProduct($v, $v)", "mat2($f)"],
        Array => &["TABLE"],
        Inner | Outer => &["$t"],
    }
}

impl Generator {
    /// An expression that may be stored: any floats in it are within ±16.
    pub(super) fn stored(&mut self, ty: Type, depth: usize) -> String {
        let choice = if depth == 0 { 0 } else { self.below(10) };
        match choice {
            0 | 1 => self.leaf(ty),
            2 => self.call(Some(ty), depth - 1).unwrap_or_else(|| self.leaf(ty)),
            3 => self.fill("($b ? $t : $t)", ty, depth - 1),
            4 | 5 if !ty.parts().is_empty() => self.construct(ty, depth - 1),
            _ => {
                let form = self.pick(forms(ty));
                let text = self.fill(form, ty, depth - 1);
                match ty {
                    Float | Vec2 => format!("clamp({text}, -16.0, 16.0)"),
                    Mat2 => format!("bounded({text})"),
                    _ => text,
                }
            }
        }
    }

    pub(super) fn fill(&mut self, form: &str, ty: Type, depth: usize) -> String {
        let mut pieces = form.split('$');
        let mut text = pieces.next().unwrap_or_default().to_string();
        for (letter, rest) in pieces.map(|piece| piece.split_at(1)) {
            let types = [
                ("u", Uint),
                ("i", Int),
                ("b", Bool),
                ("f", Float),
                ("2", Uvec2),
                ("4", Uvec4),
                ("v", Vec2),
                ("m", Mat2),
                ("s", Inner),
                ("t", ty),
            ];
            text += &match types.iter().find(|(name, _)| *name == letter) {
                Some(&(_, ty)) => self.stored(ty, depth),
                None => self.literal(Uint),
            };
            text += rest;
        }
        text
    }

    fn leaf(&mut self, ty: Type) -> String {
        let place = if self.one_in(5) { None } else { self.place(ty, false) };
        place.unwrap_or_else(|| match ty {
            // Global initializers are constant.
            Uint if self.budget > 0 && !self.one_in(3) => {
                self.pick(&["ID", "ID", "(SPECIAL * ID)", "given[1].y", "SLOT(1u)"]).into()
            }
            Int if self.budget > 0 && self.one_in(2) => "(int(ID) - 3)".into(),
            Bool if self.budget > 0 && self.one_in(2) => format!("(ID < {}u)", self.below(8)),
            Float if self.budget > 0 && self.one_in(2) => "float(ID)".into(),
            Uint | Int | Bool | Float => self.literal(ty),
            _ => self.construct(ty, 0),
        })
    }

    fn literal(&mut self, ty: Type) -> String {
        match ty {
            Uint => format!("{}u", self.pick(&[0, 0, 1, 1, 2, 3, 7, 31, 1000, 1 << 31, u32::MAX])),
            Int => format!("({})", self.pick(&[0, 1, -1, 2, -7, 100, i32::MAX])),
            Bool => self.pick(&["true", "false"]).into(),
            _ => format!("({:.1})", self.pick(&[0.0, 1.0, -1.0, 2.0, 5.0, -16.0])),
        }
    }

    fn construct(&mut self, ty: Type, depth: usize) -> String {
        let parts: Vec<String> = ty.parts().iter().map(|&(_, part)| self.stored(part, depth.min(1))).collect();
        format!("{}({})", ty.name(), parts.join(", "))
    }

    /// A variable, or a part of one, that has this type.
    pub(super) fn place(&mut self, wanted: Type, writes: bool) -> Option<String> {
        let fits: Vec<_> =
            self.variables.iter().filter(|it| it.ty.holds(wanted) && (it.is_writable || !writes)).cloned().collect();
        let variable = (!fits.is_empty()).then(|| self.pick(&fits))?;
        let (mut text, mut ty) = (variable.name, variable.ty);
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
        Some(text)
    }

    /// A call of a function that gives `wanted`, or of any function.
    pub(super) fn call(&mut self, wanted: Option<Type>, depth: usize) -> Option<String> {
        let fits = |it: &&super::Function| it.size < self.budget && (wanted.is_none() || it.result == wanted);
        let fitting: Vec<_> = self.functions.iter().filter(fits).cloned().collect();
        let function = (!fitting.is_empty()).then(|| self.pick(&fitting))?;
        self.budget -= function.size;
        let argument =
            |&(way, ty): &(&str, Type)| if way == "in" { Some(self.stored(ty, depth)) } else { self.place(ty, true) };
        let arguments: Vec<String> = function.parameters.iter().map(argument).collect::<Option<_>>()?;
        Some(format!("{}({})", function.name, arguments.join(", ")))
    }
}

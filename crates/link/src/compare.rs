//! Whether two declarations, in two units, declare one object.

use glasswing_base::Span;
use glasswing_tree::{
    Flags, Layout, LayoutFlags, MatrixOrder, Qualifiers, Size, Storage, StructId, Type, TypeKind, Unit, Variable,
    VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::object::Declaration;
use crate::{BlockInstance, Problems, code, object};

/// How the two declarations are related.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Relation {
    /// They are in two units of one stage.
    SameStage,
    /// They are one resource in two stages.
    SharedResource,
    /// The first is an output, and the second the input that reads it.
    Connected,
}

/// Compares things of unit `a` with things of unit `b`. Each answer says how they differ, if they do.
pub(crate) struct Comparison<'a> {
    a: &'a Unit,
    b: &'a Unit,
    /// Pairs that are equal, or are being compared: references may be recursive.
    assumed: FxHashSet<(StructId, StructId)>,
    depth: u32,
}

impl<'a> Comparison<'a> {
    pub fn new(a: &'a Unit, b: &'a Unit) -> Self {
        Comparison { a, b, assumed: FxHashSet::default(), depth: 0 }
    }

    pub fn types(&mut self, a: Type, b: Type) -> Option<String> {
        let is_same = match (self.a.types.kind(a), self.b.types.kind(b)) {
            (TypeKind::Array(a, m), TypeKind::Array(b, n)) if self.same_size(m, n) => return self.types(a, b),
            (TypeKind::Struct(a), TypeKind::Struct(b)) | (TypeKind::Reference(a), TypeKind::Reference(b)) => {
                return self.structures(a, b);
            }
            (TypeKind::Parametric(a), TypeKind::Parametric(b)) => {
                let (a, b) = (self.a.types.parameters(a), self.b.types.parameters(b));
                let same_parameters = a.parameters.iter().zip(&b.parameters).all(|(&m, &n)| self.same_size(m, n));
                a.family == b.family && same_parameters && self.types(a.component, b.component).is_none()
            }
            (TypeKind::Spirv(a), TypeKind::Spirv(b)) => {
                self.a.types.spirv_types[a].instruction.id == self.b.types.spirv_types[b].instruction.id
            }
            _ => a.is_fixed() && a == b,
        };
        (!is_same).then(|| format!("it is `{}` here and `{}` there", self.b.spell(b), self.a.spell(a)))
    }

    /// A size that is still open fits any other; [`crate::arrays::share_sizes`] checks the indices used.
    fn same_size(&self, a: Size, b: Size) -> bool {
        a.value().is_none() || b.value().is_none() || self.a.default_length(a) == self.b.default_length(b)
    }

    pub fn structures(&mut self, first: StructId, second: StructId) -> Option<String> {
        let (a, b) = (&self.a.types.structs[first], &self.b.types.structs[second]);
        let (a_name, b_name) = (&self.a.names[a.name], &self.b.names[b.name]);
        if a_name != b_name {
            return Some(format!("it is `{b_name}` here and `{a_name}` there"));
        }
        // Only a chain of references can be this deep; its far end goes by name.
        if self.depth > glasswing_tree::MAX_NESTING || !self.assumed.insert((first, second)) {
            return None;
        }
        self.depth += 1;
        let difference = a.members.iter().zip(&b.members).find_map(|(a, b)| {
            let (a_name, b_name) = (&self.a.names[a.name], &self.b.names[b.name]);
            if a_name != b_name {
                return Some(format!("the member `{b_name}` stands where the other has `{a_name}`"));
            }
            self.types(a.ty, b.ty).map(|why| format!("in the member `{b_name}`, {why}"))
        });
        self.depth -= 1;
        let (m, n) = (a.members.len(), b.members.len());
        difference.or_else(|| (m != n).then(|| format!("`{b_name}` has {n} members here and {m} there")))
    }

    fn variables(&mut self, a: &Variable, b: &Variable, relation: Relation) -> Option<String> {
        let types = match relation {
            _ if object::is_built_in(self.a, a) && object::block(self.a, a).is_some() => None,
            Relation::Connected => self.types(object::per_vertex_type(self.a, a), object::per_vertex_type(self.b, b)),
            _ => self.types(a.ty, b.ty),
        };
        if a.is_anonymous != b.is_anonymous && a.qualifiers.storage.is_uniform_or_buffer() {
            return types.or(Some("only one of them has an instance name".to_owned()));
        }
        let qualifier =
            || self.qualifiers(a.qualifiers, b.qualifiers, relation).map(|it| format!("they differ in {it}"));
        types.or_else(qualifier).or_else(|| self.members(a, b)).or_else(|| {
            let (a, b) = (self.a.values(a.value?), self.b.values(b.value?));
            (a != b).then(|| "their initializers differ".to_owned())
        })
    }

    /// Where the members of two blocks lie.
    fn members(&self, a: &Variable, b: &Variable) -> Option<String> {
        let (a, b) = (object::block(self.a, a)?, object::block(self.b, b)?);
        a.members.iter().zip(&b.members).find_map(|(a, b)| {
            let (x, y) = (self.a.layout(a.qualifiers), self.b.layout(b.qualifiers));
            let row_major = |layout: &Layout| layout.matrix == Some(MatrixOrder::RowMajor);
            let has_matrix = self.a.types.contents(a.ty).contains(glasswing_tree::Contents::MATRIX);
            let differences = [
                (has_matrix && row_major(x) != row_major(y), "`row_major`"),
                (contradict(x.offset, y.offset), "its offset"),
                (contradict(x.location, y.location), "`location`"),
            ];
            let what = first_difference(&differences)?;
            Some(format!("the member `{}` differs in {what}", &self.b.names[b.name]))
        })
    }

    fn qualifiers(&self, a: Qualifiers, b: Qualifiers, relation: Relation) -> Option<&'static str> {
        let (x, y) = (self.a.layout(a), self.b.layout(b));
        let differ = |flags| a.flags & flags != b.flags & flags;
        let (same_stage, connected) = (relation == Relation::SameStage, relation == Relation::Connected);
        // A constant's storage depends on whether its unit could fold the initializer.
        let storage = |storage| if storage == Storage::ReadOnly { Storage::Const } else { storage };
        let differences = [
            (!connected && storage(a.storage) != storage(b.storage), "their storage"),
            (
                !connected
                    && a.precision != b.precision
                    && (same_stage || self.a.dialect.is_es() || self.a.dialect.is_vulkan()),
                "their precision",
            ),
            (same_stage && differ(Flags::INVARIANT), "`invariant`"),
            (same_stage && differ(Flags::NO_CONTRACTION), "`precise`"),
            (same_stage && differ(Flags::INTERPOLATION | Flags::CENTROID | Flags::SAMPLE), "their interpolation"),
            (differ(Flags::PATCH), "`patch`"),
            (differ(Flags::MEMORY), "their memory qualifiers"),
            (x.matrix != y.matrix, "`row_major`"),
            (x.packing != y.packing, "their packing"),
            (x.flags & LayoutFlags::PUSH_CONSTANT != y.flags & LayoutFlags::PUSH_CONSTANT, "`push_constant`"),
            (contradict(x.location, y.location), "`location`"),
            (x.component.unwrap_or(0) != y.component.unwrap_or(0), "`component`"),
            (x.index.unwrap_or(0) != y.index.unwrap_or(0), "`index`"),
            (contradict(x.binding, y.binding), "`binding`"),
            (same_stage && contradict(x.set, y.set), "`set`"),
            (contradict(x.offset, y.offset), "`offset`"),
            (contradict(x.constant_id, y.constant_id), "`constant_id`"),
        ];
        first_difference(&differences)
    }
}

fn first_difference(rows: &[(bool, &'static str)]) -> Option<&'static str> {
    rows.iter().find_map(|&(differs, what)| differs.then_some(what))
}

fn contradict<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.is_some() && b.is_some() && a != b
}

/// The names that a global brings into the global scope: its own, or those of a nameless block's members.
fn declared_names<'a>(unit: &'a Unit, variable: &Variable) -> Vec<(&'a str, Span)> {
    match object::block(unit, variable).filter(|_| variable.is_anonymous) {
        Some(block) => block.members.iter().map(|member| (&unit.names[member.name], member.span)).collect(),
        None => vec![(&unit.names[variable.name], variable.span)],
    }
}

/// Reports names that mean different things in two units. Across stages, only resources share a scope.
pub(crate) fn check_names(a: &Unit, b: &Unit, relation: Relation, problems: &mut Problems) {
    let is_shared = |(_, it): &(VariableId, &Variable)| {
        relation == Relation::SameStage || it.qualifiers.storage.is_uniform_or_buffer()
    };
    let mut owners = FxHashMap::default();
    for (_, first) in object::globals(a).filter(is_shared).filter(|_| !a.dialect.is_hlsl()) {
        owners.extend(declared_names(a, first).into_iter().map(|(name, span)| (name, (first, span))));
    }
    for (_, second) in object::globals(b).filter(is_shared) {
        for (name, span) in declared_names(b, second) {
            let Some(&(first, first_span)) = owners.get(name) else { continue };
            let clashes = match (object::block(a, first), object::block(b, second)) {
                (None, None) => false,
                (Some(x), Some(y)) if a.names[x.name] != b.names[y.name] => first.is_anonymous && second.is_anonymous,
                (Some(_), Some(_)) => {
                    relation == Relation::SameStage && first.qualifiers.storage != second.qualifiers.storage
                }
                _ => !first.is_anonymous && !second.is_anonymous && !object::is_built_in(b, second),
            };
            if clashes {
                let message = format!("`{name}` names something else in another unit of the program");
                problems.error(b, code::MISMATCH, span, message).other(a, first_span, "the other declaration");
            }
        }
    }
}

/// Where two blocks first have members of different names or types.
fn differing_members(first: Declaration<'_>, second: Declaration<'_>) -> Option<(Span, Span)> {
    let (a_unit, b_unit) = (first.unit, second.unit);
    let mut comparison = Comparison::new(a_unit, b_unit);
    let mut pairs =
        object::block(a_unit, first.variable)?.members.iter().zip(&object::block(b_unit, second.variable)?.members);
    let (a, b) =
        pairs.find(|(a, b)| a_unit.names[a.name] != b_unit.names[b.name] || comparison.types(a.ty, b.ty).is_some())?;
    Some((a.span, b.span)).filter(|_| !a.span.is_none() && !b.span.is_none())
}

/// Reports how `second` differs from `first`, which has the same name. Gives whether they match.
pub(crate) fn check(
    first: Declaration<'_>,
    second: Declaration<'_>,
    relation: Relation,
    problems: &mut Problems,
) -> bool {
    let Declaration { unit: a_unit, variable: a } = first;
    let Declaration { unit: b_unit, variable: b } = second;
    let name = object::shared_name(b_unit, b);
    let other = match relation {
        Relation::SameStage => "another unit".to_owned(),
        _ => format!("the {} stage", a_unit.dialect.stage.name()),
    };
    if let Some(why) = Comparison::new(a_unit, b_unit).variables(a, b, relation) {
        let message = format!("`{name}` does not match its declaration in {other}: {why}");
        let (there, here) = differing_members(first, second).unwrap_or((a.span, b.span));
        problems.error(b_unit, code::MISMATCH, here, message).other(a_unit, there, "the other declaration");
        return false;
    }
    let is_renamed = !(a.is_anonymous && b.is_anonymous) && a_unit.names[a.name] != b_unit.names[b.name];
    if is_renamed && relation != Relation::Connected {
        let message = format!("Matched shader interfaces are using different instance names: the block `{name}`");
        let problem = problems.warning(b_unit, code::INSTANCE_NAMES, b.span, message);
        problem.other(a_unit, a.span, "the other declaration");
        for Declaration { unit, variable } in [first, second] {
            let instance = unit.names[variable.name].to_owned();
            problem.instances.push(BlockInstance { stage: unit.dialect.stage, block: name.to_owned(), instance });
        }
    }
    true
}

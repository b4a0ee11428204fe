use glasswing_tree::{Unit, Variable};
pub fn map(_: &mut [Unit], _: &crate::Mapping, _: &mut crate::Problems) {}
pub(crate) fn is_built_in(unit: &Unit, variable: &Variable) -> bool {
    let block = unit.types.as_struct(unit.types.innermost(variable.ty));
    variable.qualifiers.built_in.is_some()
        || block.is_some_and(|block| block.members.iter().any(|member| member.qualifiers.built_in.is_some()))
}

//! Built-in variables, blocks, constants and structures, which enter a unit on their first use.

use glasswing_base::{Diagnostics, Span};
use glasswing_lang::{Dialect, Stage};
use glasswing_tree::{BuiltIn, Member, Qualifiers, Scalar, Size, Storage, Type, TypeKind, Value, Variable, VariableId};
use smallvec::SmallVec;

use crate::Site;
use crate::generated::{RECORDS, VARIABLES};
use crate::table::{Condition, Content, Extent, Meaning, RecordRow, VariableRow};

#[derive(Clone, Copy, Debug)]
pub struct BuiltinVariable {
    pub variable: VariableId,
    /// The name is that of this member of a nameless block.
    pub member: Option<u32>,
}

/// Adds the variable to the unit's variables, but not to its globals. Each is added only once.
pub fn variable(site: &mut Site<'_>, name: &str) -> Option<BuiltinVariable> {
    let row = VariableRow::find(name, &site.unit.dialect)?;
    if let Meaning::Alias(other) = row.meaning {
        return variable(site, other.get());
    }
    let unit = &*site.unit;
    let Some(block) = row.nameless_block() else {
        let interned = unit.names.get(name);
        let known = unit.variables.iter().find(|(_, it)| Some(it.name) == interned && it.span.is_none());
        let variable = known.map(|(id, _)| id).unwrap_or_else(|| site.add_variable(row, name));
        return Some(BuiltinVariable { variable, member: None });
    };
    let member = block.members(&unit.dialect).position(|member| member.name.get() == name)? as u32;
    let known = unit.variables.iter().find(|(_, it)| {
        it.is_anonymous
            && it.qualifiers.storage == row.storage
            && unit.types.as_struct(it.ty).is_some_and(|it| unit.names[it.name] == *block.name.get())
    });
    let variable = known.map(|(id, _)| id).unwrap_or_else(|| site.add_variable(row, "anon@1"));
    site.unit.variables[variable].is_anonymous = true;
    Some(BuiltinVariable { variable, member: Some(member) })
}

/// A built-in structure that a shader may name, such as `gl_DepthRangeParameters`.
pub fn struct_type(site: &mut Site<'_>, name: &str) -> Option<Type> {
    let is_visible = |record: &RecordRow| Condition::at(record.condition).is_visible(&site.unit.dialect);
    let record = RECORDS.iter().find(|record| !record.is_block && record.name.get() == name && is_visible(record))?;
    Some(site.record_type(record, Storage::Global))
}

/// The name of a member of the built-in nameless block `block_name`, by which to find that block.
pub fn nameless_block_member(block_name: &str, storage: Storage, dialect: &Dialect) -> Option<&'static str> {
    let is_block = |row: &VariableRow| row.nameless_block().is_some_and(|block| block.name.get() == block_name);
    let row = VARIABLES.iter().find(|row| row.storage == storage && is_block(row) && row.is_visible(dialect))?;
    Some(row.nameless_block()?.members(dialect).next()?.name.get())
}

/// Reports an error if the built-in variable needs a version or an extension that is missing.
pub fn require_variable(name: &str, dialect: &Dialect, span: Span, diagnostics: &mut Diagnostics) {
    if let Some(row) = VariableRow::find(name, dialect) {
        Condition::at(row.condition).require(name, dialect, span, diagnostics);
    }
}

/// As [`require_variable`], for a member of a built-in block such as `gl_in`.
pub fn require_member(instance: &str, member: &str, dialect: &Dialect, span: Span, diagnostics: &mut Diagnostics) {
    let record = VariableRow::find(instance, dialect).and_then(VariableRow::record);
    if let Some(row) = record.and_then(|record| record.members(dialect).find(|row| row.name.get() == member)) {
        Condition::at(row.condition).require(member, dialect, span, diagnostics);
    }
}

impl VariableRow {
    pub(crate) fn record(&self) -> Option<&'static RecordRow> {
        if let Content::Record(index) = self.content { Some(&RECORDS[usize::from(index)]) } else { None }
    }

    pub(crate) fn nameless_block(&self) -> Option<&'static RecordRow> {
        self.record().filter(|record| record.is_block && matches!(self.extents[0], Extent::None))
    }
}

impl Site<'_> {
    fn add_variable(&mut self, row: &VariableRow, name: &str) -> VariableId {
        let (ty, qualifiers) = (self.row_type(row), self.row_qualifiers(row, row.storage));
        let mut variable = Variable::new(self.unit.names.intern(name), ty, qualifiers, Span::NONE);
        let numbers = match row.meaning {
            Meaning::Number(number) => Some([number; 3]),
            Meaning::Limits(limits) => Some(limits.map(|limit| self.limits[limit])),
            Meaning::BuiltIn(BuiltIn::WorkGroupSize) => {
                Some(self.unit.modes.local_size.map(|it| it.unwrap_or(1) as i32))
            }
            _ => None,
        };
        variable.value = numbers.map(|numbers| {
            let scalar = ty.component().unwrap_or(Scalar::Int);
            let values: SmallVec<[Value; 3]> =
                numbers.iter().map(|&it| Value::Int(it.into()).convert(scalar)).collect();
            self.unit.add_values(&values[..ty.rows() as usize])
        });
        self.unit.variables.push(variable)
    }

    fn row_type(&mut self, row: &VariableRow) -> Type {
        let element = match row.content {
            Content::Plain(ty) => ty,
            Content::Record(index) => self.record_type(&RECORDS[usize::from(index)], row.storage),
        };
        row.extents.iter().rev().fold(element, |element, extent| {
            let size = match *extent {
                Extent::None => return element,
                Extent::Open => self.unit.types.open_size(),
                Extent::Fixed(size) => Size::Fixed(size.into()),
                Extent::Limit(limit) => Size::Fixed(self.limits[limit].max(1) as u32),
            };
            self.unit.types.array(element, size)
        })
    }

    fn row_qualifiers(&mut self, row: &VariableRow, storage: Storage) -> Qualifiers {
        let mut qualifiers = Qualifiers::new(storage).with(row.flags).with_precision(self.precision(row.precision));
        match row.meaning {
            Meaning::BuiltIn(built_in) => qualifiers.built_in = Some(built_in),
            Meaning::FirstOutput => qualifiers = self.unit.edit_layout(qualifiers, |it| it.location = Some(0)),
            _ => {}
        }
        if storage == Storage::Out && self.unit.dialect.stage == Stage::Geometry {
            qualifiers = self.unit.edit_layout(qualifiers, |layout| layout.stream = Some(0));
        }
        qualifiers
    }

    /// Each variable has a block of its own, whose members have its `storage`. Structures are shared.
    fn record_type(&mut self, record: &RecordRow, storage: Storage) -> Type {
        let name = self.unit.names.intern(record.name.get());
        let known =
            self.unit.types.structs.iter().find(|(_, it)| !record.is_block && it.name == name && it.span.is_none());
        let id = known.map(|(id, _)| id).unwrap_or_else(|| {
            let storage = if record.is_block { storage } else { Storage::Global };
            let rows: Vec<_> = record.members(&self.unit.dialect).collect();
            let member = |row: &VariableRow| Member {
                name: self.unit.names.intern(row.name.get()),
                ty: self.row_type(row),
                qualifiers: self.row_qualifiers(row, storage),
                span: Span::NONE,
            };
            let members = rows.into_iter().map(member).collect();
            match record.is_block {
                true => self.unit.types.add_block(name, members, Span::NONE),
                false => self.unit.types.add_struct(name, members, Span::NONE),
            }
        });
        self.unit.types.intern(TypeKind::Struct(id))
    }
}

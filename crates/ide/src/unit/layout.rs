//! Where members, resources, inputs and outputs lie. That is known only after linking and mapping.

use glasswing_base::{FileId, Span};
use glasswing_driver::{self as driver, Log, Optimization};
use glasswing_project::Role;
use glasswing_tree::layout::Ruler;
use glasswing_tree::{LayoutFlags, MatrixOrder, Packing, Storage, StructId, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{SymbolId, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// In bytes, within the member's own structure or block.
    Member {
        offset: u32,
        size: u32,
    },
    Binding {
        set: u32,
        binding: u32,
    },
    Location(u32),
}

impl std::fmt::Display for Placement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Placement::Member { offset, size } => write!(f, "offset {offset}, size {size}"),
            Placement::Binding { set, binding } => write!(f, "set {set}, binding {binding}"),
            Placement::Location(location) => write!(f, "location {location}"),
        }
    }
}

/// By the file and the offset of a declared name. A structure may lie differently in different buffers.
pub type Placements = FxHashMap<(FileId, usize), Vec<Placement>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Rules {
    packing: Packing,
    order: MatrixOrder,
}

struct Surveyor<'a> {
    unit: &'a Unit,
    tree: &'a glasswing_tree::Unit,
    ruler: Ruler,
    seen: FxHashSet<(StructId, Rules)>,
    placements: Placements,
}

impl Unit {
    /// None while the shader has errors.
    pub fn placements(&self, symbol: SymbolId) -> &[Placement] {
        let all = self.placements.get_or_init(|| self.survey().unwrap_or_default());
        let place = self.written(self.declaration(symbol).span);
        place.and_then(|place| all.get(&(place.file, place.range.start))).map_or(&[], Vec::as_slice)
    }

    fn survey(&self) -> Option<Placements> {
        let (mut settings, mut log) = (self.recipe.settings.clone(), Log::default());
        // This keeps the resources that nothing uses.
        settings.optimization = Optimization::Off;
        settings.warnings.lints = false;
        settings.hlsl.requires_entry_point = false;
        if self.dialect.is_hlsl() && (self.recipe.role == Role::Part || settings.hlsl.is_library) {
            settings.source_entry_point = Some(String::new());
        }
        (self.error_count == 0).then_some(())?;
        let parsed = self.with_includer(|includer| driver::parse(&self.source, &settings, Some(includer), &mut log))?;
        let linked = driver::link(vec![parsed.clone()], &settings, None, &mut log);
        let mut stages = linked.unwrap_or_else(|| vec![parsed]);
        driver::map(&mut stages, &settings, &mut log);
        let (ruler, seen, placements) = Default::default();
        let mut surveyor = Surveyor { unit: self, tree: stages.first()?, ruler, seen, placements };
        surveyor.variables();
        Some(surveyor.placements)
    }
}

impl Surveyor<'_> {
    fn add(&mut self, span: Span, placement: Placement) {
        let Some(place) = self.tree.sources.written(span) else { return };
        let Some(file) = self.unit.file(&self.tree.sources.file(place.file).name) else { return };
        let known = self.placements.entry((file, place.range.start)).or_default();
        if !known.contains(&placement) {
            known.push(placement);
        }
    }

    fn variables(&mut self) {
        let tree = self.tree;
        for variable in tree.globals.iter().map(|&global| &tree.variables[global]) {
            let (layout, storage) = (tree.layout(variable.qualifiers), variable.qualifiers.storage);
            if let Some(binding) = layout.binding.filter(|_| !layout.has(LayoutFlags::PUSH_CONSTANT)) {
                self.add(variable.span, Placement::Binding { set: layout.set.unwrap_or(0), binding });
            }
            if let Some(location) = layout.location {
                self.add(variable.span, Placement::Location(location));
            }
            // Only a driver knows where the members of a `shared` or a `packed` block lie.
            let packing = layout.packing.filter(|packing| !matches!(packing, Packing::Shared | Packing::Packed));
            if let Some(packing) = packing.filter(|_| matches!(storage, Storage::Uniform | Storage::Buffer)) {
                self.members(variable.ty, Rules { packing, order: layout.matrix.unwrap_or(MatrixOrder::ColumnMajor) });
            }
        }
        // The blocks that references lead to have no variable.
        for (id, block) in tree.types.structs.iter() {
            let layout = tree.layout(block.qualifiers);
            if let Some(packing) = layout.packing.filter(|_| layout.has(LayoutFlags::BUFFER_REFERENCE)) {
                self.structure(id, Rules { packing, order: layout.matrix.unwrap_or(MatrixOrder::ColumnMajor) });
            }
        }
    }

    fn members(&mut self, ty: Type, rules: Rules) {
        if let Some(id) = self.tree.types.struct_id(self.tree.types.innermost(ty)) {
            self.structure(id, rules);
        }
    }

    /// It recurses as deep as types nest, which the front ends limit.
    fn structure(&mut self, id: StructId, rules: Rules) {
        let tree = self.tree;
        if !self.seen.insert((id, rules)) {
            return;
        }
        let offsets = self.ruler.member_offsets(tree, id, rules.packing, rules.order);
        for (member, offset) in tree.types.structs[id].members.iter().zip(offsets) {
            let own = Rules { order: tree.layout(member.qualifiers).matrix.unwrap_or(rules.order), ..rules };
            let size = self.ruler.measure(tree, member.ty, own.packing, own.order).size;
            self.add(member.span, Placement::Member { offset, size });
            self.members(member.ty, own);
        }
    }
}

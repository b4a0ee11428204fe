//! The variables of a stage's inputs and outputs. A structure becomes one variable for each of its leaves.

use std::ops::Range;

use glasswing_base::Name;
use glasswing_lang::Stage;
use glasswing_tree::{BuiltIn, Flags, Layout, Qualifiers, Scalar, Size, Storage, Type, Variable, VariableId, layout};
use smallvec::SmallVec;

use super::dxc_ports::Inherited;
use super::locations::Located;
use super::semantics;
use crate::Lowerer;
use crate::declare::Declared;

/// The most components that one parameter or result may have.
const MAX_COMPONENTS: u32 = 1 << 12;

/// One parameter or result of an entry point, as the stage's variables.
#[derive(Clone, Default)]
pub struct Port {
    pub leaves: Vec<Leaf>,
    pub is_output: bool,
    /// It is a structure, or an array of them.
    pub is_split: bool,
    /// Each variable is an array with this many elements, one for each vertex.
    pub vertices: Option<u32>,
}

#[derive(Clone)]
pub struct Leaf {
    /// The members and elements that lead to it, within one vertex.
    pub path: SmallVec<[u32; 4]>,
    pub home: Home,
}

#[derive(Clone, Copy)]
pub enum Home {
    Variable(VariableId),
    /// A part of the clip or the cull distances, with the number of its semantic.
    Distances(BuiltIn, u32),
}

/// The semantics that share one array of distances.
pub struct Distances {
    pub name: Name,
    pub vertices: Option<u32>,
    /// Each semantic's number, and its components.
    pub parts: Vec<(u32, u32)>,
    pub variable: Option<VariableId>,
}

impl Distances {
    /// The elements from the semantic numbered `number` up to the next one, and the size of the array. With
    /// `by_registers`, a semantic does not straddle two groups of four.
    pub fn place(&self, number: u32, by_registers: bool) -> (Range<u32>, u32) {
        let (mut parts, mut starts, mut end) = (self.parts.clone(), Vec::new(), 0u32);
        parts.sort_unstable();
        for &(_, count) in &parts {
            starts.push(if by_registers && end % 4 + count > 4 { end.next_multiple_of(4) } else { end });
            end = starts[starts.len() - 1] + count;
        }
        let start = |index: usize| starts.get(index).copied().unwrap_or(end);
        let index = parts.partition_point(|part| part.0 < number);
        (start(index)..start(index + 1), end)
    }
}

/// What stays the same for all leaves of a port.
pub(super) struct Splitting {
    pub port: Port,
    name: Name,
    pub flags: Flags,
    /// The next location, if the whole has one.
    location: Option<u32>,
    /// The semantic of the next leaf, where a structure's own overrides those of its members.
    pub inherited: Option<Inherited>,
    /// The variables that are no built-ins.
    ordinary: Vec<VariableId>,
}

impl Lowerer<'_> {
    /// `declared` has the type of one vertex if there are `vertices`. `flags` go to each variable.
    pub fn add_port(&mut self, declared: &Declared, is_output: bool, vertices: Option<u32>, flags: Flags) -> Port {
        let ty = declared.ty;
        let is_split = self.unit.types.struct_id(self.unit.types.innermost(ty)).is_some();
        let port = Port { leaves: Vec::new(), is_output, is_split, vertices };
        if !self.is_plain_data(ty) || self.unit.types.is_open_array(ty) || self.weight(ty) > MAX_COMPONENTS {
            error!(
                self,
                BAD_ENTRY_POINT,
                declared.span,
                "a `{}` cannot pass between stages",
                self.spell(declared.source)
            );
            return port;
        }
        let location = self.stated_location(declared, is_output);
        let mut state = Splitting { port, name: declared.name, flags, location, inherited: None, ordinary: Vec::new() };
        self.split(declared, declared.name, &mut SmallVec::new(), &mut state);
        self.unit.globals.extend(state.ordinary);
        state.port
    }

    /// The location that an attribute or `SV_Target` gives.
    fn stated_location(&self, declared: &Declared, is_output: bool) -> Option<u32> {
        let (stem, number) = declared.notes.layout.semantic.map_or(("", 0), |it| semantics::split(self.text(it)));
        let is_target = stem == "SV_TARGET" || (stem == "COLOR" && self.options.dx9_compatible);
        declared.notes.layout.location.or((is_target && is_output && self.stage() == Stage::Fragment).then_some(number))
    }

    /// `declared` is named by its whole path, and `own` is its last member.
    fn split(&mut self, declared: &Declared, own: Name, path: &mut SmallVec<[u32; 4]>, state: &mut Splitting) {
        let ty = declared.ty;
        let is_record = self.unit.types.struct_id(self.unit.types.innermost(ty)).is_some();
        let outer_semantic = state.inherited;
        let declared =
            &if self.rules.has_dxc_ports { self.with_dxc_semantic(declared, is_record, state) } else { *declared };
        let built_in = self.built_in_of(declared, state.port.is_output).filter(|_| !is_record);
        if path.is_empty() && self.unit.types.component_count(ty) == 0 && !self.rules.refuses_meaningless {
            // glslang keeps a variable for an empty structure, though it passes nothing.
            let qualifiers = self.port_qualifiers(declared, state);
            let home = Home::Variable(self.port_variable(declared, ty, qualifiers, Layout::NONE, &state.port));
            return state.port.leaves.push(Leaf { path: path.clone(), home });
        }
        if !(is_record
            || (built_in.is_none() && self.unit.types.is_array(ty) && state.port.is_split && !self.rules.has_dxc_ports))
        {
            let home = match built_in {
                Some(built_in) => {
                    let name = if state.port.is_split { self.join(state.name, ".", own, declared.span) } else { own };
                    self.built_in_leaf(&Declared { name, ..*declared }, built_in, state)
                }
                None => Home::Variable(self.ordinary_leaf(declared, state)),
            };
            return state.port.leaves.push(Leaf { path: path.clone(), home });
        }
        for index in 0..self.part_count(ty) {
            let (part, own) = match self.unit.types.struct_id(ty) {
                Some(_) => {
                    let mut field = self.fields(ty)[index as usize];
                    field.notes.flags |= declared.notes.flags;
                    (Declared { name: self.join(declared.name, ".", field.name, declared.span), ..field }, field.name)
                }
                None => {
                    let name = self.intern(&format!("{}[{index}]", self.text(declared.name)));
                    (Declared { name, ..self.element_of(declared) }, own)
                }
            };
            let outer = state.location;
            let stated = self.stated_location(&part, state.port.is_output).filter(|_| !self.unit.types.is_array(ty));
            state.location = if part.notes.layout.location.is_some() { stated.or(outer) } else { outer.or(stated) };
            path.push(index);
            self.split(&part, own, path, state);
            path.pop();
            state.location = state.location.filter(|_| outer.is_some());
        }
        state.inherited = state.inherited.filter(|_| outer_semantic.is_some());
    }

    pub(super) fn port_qualifiers(&self, declared: &Declared, state: &Splitting) -> Qualifiers {
        let (is_output, is_fragment) = (state.port.is_output, self.stage() == Stage::Fragment);
        let mut flags = state.flags;
        if is_output != is_fragment {
            flags |= declared.notes.flags & (Flags::INTERPOLATION | Flags::CENTROID | Flags::SAMPLE);
        }
        if is_output && declared.notes.flags.contains(Flags::NO_CONTRACTION) {
            flags |= Flags::NO_CONTRACTION;
        }
        let scalar = self.unit.types.scalar_of(declared.ty);
        if is_fragment && !is_output && scalar.is_some_and(|it| !it.is_float() || it == Scalar::Double) {
            flags = (flags - Flags::INTERPOLATION) | Flags::FLAT;
        }
        let storage = if is_output { Storage::Out } else { Storage::In };
        Qualifiers::new(storage).with(flags).with_precision(declared.precision)
    }

    pub(super) fn port_variable(
        &mut self,
        declared: &Declared,
        mut ty: Type,
        qualifiers: Qualifiers,
        layout: Layout,
        port: &Port,
    ) -> VariableId {
        if let Some(count) = port.vertices {
            ty = self.unit.types.array(ty, Size::Fixed(count));
        }
        let semantic =
            if self.rules.has_dxc_names { declared.notes.written_semantic } else { declared.notes.layout.semantic }
                .filter(|_| self.options.functionality1);
        let qualifiers = self.unit.with_layout(qualifiers, &Layout { semantic, ..layout });
        self.unit
            .variables
            .push(Variable { is_used: true, ..Variable::new(declared.name, ty, qualifiers, declared.span) })
    }

    fn ordinary_leaf(&mut self, declared: &Declared, state: &mut Splitting) -> VariableId {
        let mut ty = declared.ty;
        // Vulkan passes no `bool` between stages.
        if self.unit.types.scalar_of(ty) == Some(Scalar::Bool) {
            ty = self.with_innermost(ty, self.unit.types.innermost(ty).with_component(Scalar::Uint));
        }
        let Layout { index, component, spirv_decorations, .. } = declared.notes.layout;
        if self.rules.has_dxc_ports {
            self.check_ordinary_leaf(declared, state);
        }
        let layout = Layout {
            location: state.location.or(self.stated_location(declared, state.port.is_output)),
            index,
            component,
            spirv_decorations,
            ..Layout::NONE
        };
        let id = self.port_variable(declared, ty, self.port_qualifiers(declared, state), layout, &state.port);
        let count = layout::location_count(
            self.unit,
            ty,
            self.stage() == Stage::Vertex && !state.port.is_output && !self.rules.has_dxc_ports,
        );
        state.location = state.location.map(|location| location.saturating_add(count));
        state.ordinary.push(id);
        self.entry.located.push(Located { variable: id, count, semantic: declared.notes.written_semantic });
        id
    }
}

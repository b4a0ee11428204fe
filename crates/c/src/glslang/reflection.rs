//! The reflection that `TProgram` hands out: the lists of `glslang -q`, as arrays for C.

use std::ffi::{CString, c_char, c_int, c_uint};

use glasswing_compat::query::{self, Entry, List, Lists, QueryOptions};
use glasswing_driver::code;
use glasswing_reflect::{Detail, Interface};
use glasswing_tree::Unit;

use super::input::{self, PROFILES};
use super::program::Program;
use super::types::{Description, TypeTable};
use crate::ffi;

/// `glasswing_variable_t`. What is absent is -1.
#[repr(C)]
pub struct Variable {
    name: *const c_char,
    /// An index into the types.
    ty: usize,
    offset: c_int,
    gl_type: c_int,
    size: c_int,
    index: c_int,
    counter_index: c_int,
    members: c_int,
    array_stride: c_int,
    top_level_size: c_int,
    top_level_stride: c_int,
    stages: c_uint,
}

/// `glasswing_stage_facts_t`
#[repr(C)]
pub struct StageFacts {
    version: c_int,
    profile: c_int,
    local_size: [c_uint; 3],
    tile_shading_rate: [c_uint; 3],
}

#[derive(Default)]
pub struct Reflection {
    /// In the order of `glasswing_list_t`.
    lists: Vec<Vec<Variable>>,
    types: TypeTable,
    /// What the variables point to.
    names: Vec<CString>,
}

impl Reflection {
    fn new(lists: &Lists, stages: &[Unit]) -> Reflection {
        let Lists { uniforms, buffers, inputs, outputs, .. } = lists;
        let mut reflection = Reflection::default();
        for list in [&uniforms.variables, &uniforms.blocks, &buffers.variables, &buffers.blocks, inputs, outputs] {
            let variables = list.entries.iter().map(|(name, entry)| reflection.variable(list, name, entry, stages));
            let variables = variables.collect();
            reflection.lists.push(variables);
        }
        reflection
    }

    fn variable(&mut self, list: &List, name: &str, entry: &Entry, stages: &[Unit]) -> Variable {
        let or_absent = |number: Option<u32>| number.map_or(-1, |number| number as c_int);
        self.names.push(ffi::c_string(name));
        Variable {
            name: self.names[self.names.len() - 1].as_ptr(),
            ty: self.types.add(entry.declared, &stages[entry.declared.stage]),
            offset: or_absent(entry.offset),
            gl_type: entry.gl_type as c_int,
            size: entry.size as c_int,
            index: or_absent(entry.index),
            counter_index: or_absent(list.counter_of(name)),
            members: or_absent(entry.members),
            array_stride: entry.array_stride as c_int,
            top_level_size: or_absent(entry.top_level_size),
            top_level_stride: entry.top_level_stride as c_int,
            stages: entry.stages,
        }
    }
}

/// From `EShReflectionOptions`.
fn options(bits: c_int) -> QueryOptions {
    let has = |bit: u32| bits >> bit & 1 != 0;
    QueryOptions {
        strict_array_suffix: has(0),
        basic_array_suffix: has(1),
        intermediate_io: has(2),
        separate_buffers: has(3),
        all_block_variables: has(4),
        unwrap_io_blocks: has(5),
        all_io_variables: has(6),
        shared_std140_ssbo: has(7),
        shared_std140_ubo: has(8),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glasswing_program_reflect(program: Option<&mut Program>, option_bits: c_int) -> c_int {
    let Some(program) = program else { return 0 };
    program.step(|program, log| {
        let interfaces: Vec<Interface> = program.stages.iter().map(|unit| Interface::of(unit, Detail::Uses)).collect();
        let lists = query::lists(&interfaces, options(option_bits)).map_err(|why| log.error(code::TOO_LARGE, why));
        program.reflection = Some(Reflection::new(&lists.ok()?, &program.stages));
        Some(())
    })
}

unsafe fn hand_out<T>(elements: Option<&Vec<T>>, count: *mut usize) -> *const T {
    unsafe { ffi::store(count, elements.map_or(0, Vec::len)) };
    elements.map_or(std::ptr::null(), Vec::as_ptr)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasswing_program_variables(
    program: Option<&Program>,
    list: c_uint,
    count: *mut usize,
) -> *const Variable {
    unsafe { hand_out(program.and_then(|program| program.reflection.as_ref()?.lists.get(list as usize)), count) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasswing_program_types(program: Option<&Program>, count: *mut usize) -> *const Description {
    unsafe { hand_out(program.and_then(|program| Some(&program.reflection.as_ref()?.types.descriptions)), count) }
}

/// Gives 0, and writes nothing, if the program has linked no such stage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasswing_program_stage_facts(
    program: Option<&mut Program>,
    stage: c_int,
    out: *mut StageFacts,
) -> c_int {
    let Some(unit) = program.and_then(|program| program.unit(input::stage(stage))) else { return 0 };
    let facts = StageFacts {
        version: unit.dialect.version.into(),
        profile: PROFILES.iter().find(|row| row.1 == unit.dialect.profile).map_or(0, |row| row.0),
        local_size: unit.modes.local_size.map(|size| size.unwrap_or(1)),
        tile_shading_rate: unit.modes.tile_shading_rate.map(|rate| rate.unwrap_or(0)),
    };
    unsafe { ffi::store(out, facts) };
    1
}

//! Building, writing, reading and listing modules.

use glasswing_compat::listing as glslang_listing;
use glasswing_spirv::*;

/// A fragment shader with a selection, a switch, an extended instruction and awkward constants.
fn sample() -> Module {
    let mut m = Module::new(Version::V1_3);
    m.add_capability(Capability::Shader);
    m.add_capability(Capability::Shader);
    let glsl = m.import("GLSL.std.450");
    m.add(Section::MemoryModel, Op::MemoryModel, &operands![AddressingModel::Logical, MemoryModel::GLSL450]);
    let void = m.intern_type(Op::TypeVoid, &[]);
    let signature = m.intern_type(Op::TypeFunction, &operands![void]);
    let float = m.intern_type(Op::TypeFloat, &operands![32]);
    let int = m.intern_type(Op::TypeInt, &operands![32, 1]);
    let pointer = m.intern_type(Op::TypePointer, &operands![StorageClass::Output, float]);
    let color = m.add_global(Op::Variable, pointer, &operands![StorageClass::Output]);
    let minus_two = m.intern(Op::Constant, int, &operands![-2i32 as u32]);
    let values =
        [0.1, f32::INFINITY, f32::from_bits(3)].map(|v| m.intern(Op::Constant, float, &operands![v.to_bits()]));
    let [main, entry, case, merge, root] = [(); 5].map(|()| m.new_id());
    m.add_with_string(
        Section::EntryPoints,
        Op::EntryPoint,
        &operands![ExecutionModel::Fragment, main],
        "main",
        &operands![color],
    );
    m.add(Section::ExecutionModes, Op::ExecutionMode, &operands![main, ExecutionMode::OriginUpperLeft]);
    m.name(color, "the \"color\"");
    m.decorate(color, Decoration::Location, &[0]);
    let mut function = Function::new(m.create(Op::Function, void, main, &operands![FunctionControl::None, signature]));
    let none = Id::NONE;
    let insts = vec![
        m.create(Op::SelectionMerge, none, none, &operands![merge, SelectionControl::Flatten]),
        m.create(Op::Switch, none, none, &operands![minus_two, merge, 7, case]),
    ];
    function.blocks.push(Block { label: entry, insts });
    let insts = vec![
        m.create(Op::ExtInst, float, root, &operands![glsl, Glsl::Sqrt, values[0]]),
        m.create(Op::Store, none, none, &operands![color, root, MemoryAccess::Volatile | MemoryAccess::Aligned, 4]),
        m.create(Op::Branch, none, none, &operands![merge]),
    ];
    function.blocks.push(Block { label: case, insts });
    function.blocks.push(Block { label: merge, insts: vec![m.create(Op::Return, none, none, &[])] });
    m.functions.push(function);
    m
}

#[test]
fn lists_in_both_styles() {
    let words = sample().write().unwrap();
    insta::assert_snapshot!("glslang", glslang_listing(&words).unwrap());
    insta::assert_snapshot!("assembly", assembly(&words, IdStyle::Named).unwrap());
    assert!(assembly(&words, IdStyle::Numbered).unwrap().contains("OpSwitch %8 %15 7 %14"));
}

#[test]
fn reading_restores_words_and_operand_tags() {
    let tags = |module: &Module| {
        let mut all = Vec::new();
        module.for_each_inst(|inst| all.push((module[inst].op, module.operands(inst).to_vec())));
        all
    };
    let words = sample().write().unwrap();
    let read = Module::read(&words).unwrap();
    assert_eq!(read.write().unwrap(), words);
    assert_eq!(tags(&read), tags(&sample()));
    let big_endian: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    assert_eq!(words_from_bytes(&big_endian).unwrap(), words);
}

#[test]
fn damage_is_reported_with_its_position() {
    let words = sample().write().unwrap();
    let with = |at: usize, word: u32| {
        let mut words = words.clone();
        words[at] = word;
        Module::read(&words).unwrap_err().to_string()
    };
    assert_eq!(with(0, 1), "damaged SPIR-V at word 0: the file does not start with SPIR-V's magic number");
    assert_eq!(with(5, 17), "damaged SPIR-V at word 5: an instruction has a length of 0");
    assert_eq!(with(5, 0xffff_0011), "damaged SPIR-V at word 5: OpCapability runs past the end of the file");
    assert_eq!(with(8, 99), "damaged SPIR-V at word 8: id 99 is not between 1 and the bound, 17");
    assert_eq!(Module::read(&words[..words.len() - 1]).unwrap_err().word, words.len() - 1);
}

#[test]
fn any_one_wrong_word_gives_a_listing_or_a_position() {
    let words = sample().write().unwrap();
    for at in 0..words.len() {
        for word in
            [0, 1, 4, 16, u32::MAX, words[at] ^ 1, words[at] ^ 2, words[at].wrapping_sub(1 << 16), words[at] ^ 4 << 16]
        {
            let mut words = words.clone();
            words[at] = word;
            for result in [glslang_listing(&words), assembly(&words, IdStyle::Named)] {
                assert!(result.map_or_else(|error| error.word <= words.len(), |text| !text.is_empty()));
            }
        }
    }
}

#[test]
fn an_instruction_holds_at_most_65535_words() {
    let with_members = |count| {
        let mut module = Module::new(Version::V1_0);
        let member = module.intern_type(Op::TypeBool, &[]);
        module.add_global(Op::TypeStruct, Id::NONE, &vec![member.into(); count]);
        module.write().err()
    };
    assert_eq!(with_members(65533), None);
    assert_eq!(with_members(65534), Some(WriteError { op: Op::TypeStruct, words: 65536 }));
}

#[test]
fn the_grammar_knows_what_enables_a_value() {
    let entry = StorageClass::StorageBuffer.entry().unwrap();
    assert_eq!(entry.version(), Some(Version::V1_3));
    assert!(entry.extensions().any(|name| name == "SPV_KHR_storage_buffer_storage_class"));
    assert!(Op::DPdxFine.entry().unwrap().capabilities().eq([Capability::DerivativeControl]));
    assert_eq!(format!("{:?} {:?}", Op::IAdd, Op(65000)), "OpIAdd Op(65000)");
}

#[test]
fn listings_do_not_repeat_a_long_name() {
    let (mut module, long) = (Module::new(Version::V1_0), "n".repeat(201));
    let member = module.intern_type(Op::TypeBool, &[]);
    module.name(member, &long);
    module.add_global(Op::TypeStruct, Id::NONE, &[member.into(); 3]);
    let words = module.write().unwrap();
    for listing in [glslang_listing(&words), assembly(&words, IdStyle::Named)] {
        assert_eq!(listing.unwrap().matches(&long).count(), 1);
    }
}

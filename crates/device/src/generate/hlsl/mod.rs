//! What only HLSL's programs have: templates, and a random struct with methods.
//!
//! That struct has an object in each kind of memory. Calling a method on one tries `this`, copying one to another
//! tries the conversions between layouts, and the two that lie in buffers show where each member is.

mod forms;

use glasswing_driver::hlsl::BufferLayout;
use glasswing_lang::Client;

use super::types::Type;
use super::{Access, Context, Function, Generator, INVOCATIONS, Program, SLOTS, Variable};
use crate::{Binding, Shader, Stage};

const MAX_MEMBERS: usize = 6;

/// More than the random struct takes in any layout.
const ITEM_WORDS: usize = 64 * MAX_MEMBERS;

/// What each invocation has of the byte-address buffer.
const BYTES_WORDS: usize = 32;

const LAYOUTS: [(BufferLayout, Option<&str>); 4] = [
    (BufferLayout::Relaxed, None),
    (BufferLayout::Gl, Some("-fvk-use-gl-layout")),
    (BufferLayout::Dx, Some("-fvk-use-dx-layout")),
    (BufferLayout::Scalar, Some("-fvk-use-scalar-layout")),
];

const TARGETS: [&str; 3] = ["-fspv-target-env=vulkan1.0", "-fspv-target-env=vulkan1.1", "-fspv-target-env=vulkan1.2"];

const OBJECTS: &str = "\
[[vk::binding(3)]] RWStructuredBuffer<Item> items;
[[vk::binding(4)]] ConstantBuffer<Item> constants;
groupshared Item shared_items[8];
static Item static_item;
";

/// The members and methods of the random struct.
struct Item {
    members: Vec<Variable>,
    methods: Vec<Function>,
}

pub fn generate(seed: u64) -> Program {
    let mut generator = Generator::new(seed, &forms::DIALECT);
    generator.program();
    let random = &mut generator.random;
    let mut shader = Shader::dxc(Stage::Compute, &generator.text);
    shader.constants.push(super::special_constant(random));
    let (minor, (layout, layout_flag)) = (random.below(TARGETS.len()), random.pick(&LAYOUTS));
    let settings = &mut shader.settings;
    settings.target.client = Some(Client::Vulkan { minor: minor as u8 });
    settings.hlsl.buffer_layout = layout;
    settings.hlsl.enable_16bit_types = random.below(3) == 0;
    settings.hlsl.row_major = random.below(4) == 0;
    let mut dxc_flags = vec!["-spirv", "-T", "cs_6_2", "-E", "main", "-HV", "2021", TARGETS[minor]];
    dxc_flags.extend(layout_flag);
    dxc_flags.extend(settings.hlsl.enable_16bit_types.then_some("-enable-16bit-types"));
    dxc_flags.extend(settings.hlsl.row_major.then_some("-Zpr"));
    let bindings = vec![
        Binding::storage(0, random.words(1 + INVOCATIONS * SLOTS)),
        Binding::uniform(1, random.words(8)),
        Binding::storage(2, random.small_floats(INVOCATIONS * BYTES_WORDS)),
        Binding::storage(3, random.small_floats(INVOCATIONS * ITEM_WORDS)),
        Binding::uniform(4, random.small_floats(ITEM_WORDS)),
    ];
    Program { shader, bindings, dxc_flags }
}

impl Generator {
    fn program(&mut self) {
        self.globals();
        if self.one_in(2) {
            self.template();
        }
        let item = self.item();
        self.text += OBJECTS;
        self.add_object("constants", &item, Access::Read);
        for object in ["items[ID]", "shared_items[ID]", "static_item"] {
            self.add_object(object, &item, Access::Write);
        }
        for _ in 0..self.below(3) {
            self.function();
        }
        self.text += "[numthreads(8, 1, 1)]\nvoid main(uint index : SV_GroupIndex) {\n  ID = index;\n";
        // Any word but zero is true, and compilers differ in whether a copy keeps the word.
        for member in &item.members {
            if let Some((_, path)) = [(Type::Bool, ""), (Type::Outer, ".f")].iter().find(|(ty, _)| *ty == member.ty) {
                self.text += &format!("  items[ID].{}{} = (ID & 1u) != 0u;\n", member.name, path);
            }
        }
        self.text += "  Item local_item = items[ID];\n  shared_items[ID] = local_item;\n  static_item = local_item;\n";
        self.add_object("local_item", &item, Access::Write);
        self.main_body();
    }

    /// A function template, with two instances.
    fn template(&mut self) {
        let ty = Some(self.pick(self.dialect.types)).filter(|&ty| ty != Type::Array).unwrap_or(Type::Inner);
        self.line(Context::default(), "template<typename T, uint N>");
        self.variables.push(Variable { name: "N".into(), ty: Type::Uint, access: Access::Read });
        self.template_type = Some(ty);
        let function = self.define_function(Some(ty));
        self.template_type = None;
        self.variables.pop();
        for number in [1, 2 + self.below(40)] {
            let name = format!("{}<{}, {number}>", function.name, self.type_name(ty));
            self.functions.push(Function { name, ..function.clone() });
        }
    }

    fn item(&mut self) -> Item {
        let (outer_variables, outer_functions) = (self.variables.len(), self.functions.len());
        self.text += "struct Item {\n";
        for _ in 0..2 + self.below(MAX_MEMBERS - 1) {
            let (name, ty) = (self.name("m"), self.pick(self.dialect.types));
            let is_matrix = matches!(ty, Type::Mat2 | Type::Mat2x3);
            let order = if is_matrix { self.pick(&["", "row_major ", "column_major "]) } else { "" };
            self.text += &format!("  {order}{} {name};\n", self.type_name(ty));
            self.variables.push(Variable { name, ty, access: Access::Write });
        }
        for _ in 0..1 + self.below(2) {
            self.function();
        }
        self.text += "};\n";
        Item { members: self.variables.split_off(outer_variables), methods: self.functions.split_off(outer_functions) }
    }

    /// Lets later code use the object's members, and its methods if it is writable.
    fn add_object(&mut self, object: &'static str, item: &Item, access: Access) {
        let member = |member: &Variable| Variable { name: format!("{object}.{}", member.name), ty: member.ty, access };
        self.variables.extend(item.members.iter().map(member));
        if access == Access::Write {
            let method = |method: &Function| Function { name: format!("{object}.{}", method.name), ..method.clone() };
            self.functions.extend(item.methods.iter().map(method));
            self.objects.push(object);
        }
    }
}

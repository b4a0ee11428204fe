//! The meaning of `GL_EXT_spirv_intrinsics`.

use glasswing_base::Span;
use glasswing_tree::{
    Flags, NodeId, OperandForm, Qualifiers, SpirvEnumerant, SpirvType, SpirvTypeOperand, Storage, Type, TypeKind, Value,
};

use super::Checker;
use crate::syntax::TypeSpecifier;

impl Checker<'_> {
    /// The first of `operands` is the enumerant's number.
    pub fn spirv_enumerant(&mut self, form: OperandForm, mut operands: Vec<NodeId>, end: Span) -> SpirvEnumerant {
        let number = operands.first().and_then(|&first| self.unit.constant_int(first));
        match number {
            Some(_) => drop(operands.remove(0)),
            None => drop(error!(self, BAD_INTRINSIC, end, "the list needs a constant integer, SPIR-V's number")),
        }
        for &operand in &operands {
            let (fits, wanted) = match (form, self.unit.constant(operand)) {
                (OperandForm::Id, _) => {
                    let is_global = self.unit.root_variable(operand).is_some() && self.unit.accessed(operand).is_none();
                    (self.unit[operand].qualifiers.is_constant() || is_global, "a constant or a variable")
                }
                (OperandForm::Literal, value) => (matches!(value, Some([_])), "a scalar constant"),
                (OperandForm::String, value) => (matches!(value, Some([Value::String(_)])), "a string"),
            };
            if !fits && !self.is_faulty(operand) {
                error!(self, BAD_INTRINSIC, self.extent(operand), "this operand must be {wanted}");
            }
        }
        SpirvEnumerant { form, number: number.unwrap_or(0) as u32, operands }
    }

    pub fn add_spirv_decoration(&mut self, qualifiers: &mut Qualifiers, decoration: SpirvEnumerant, span: Span) {
        let earlier = self.unit.layout(*qualifiers).spirv_decorations;
        let mut all = earlier.map(|id| self.unit.spirv_decorations[id].clone()).unwrap_or_default();
        match all.binary_search_by_key(&(decoration.form, decoration.number), |other| (other.form, other.number)) {
            Ok(_) => drop(error!(self, BAD_INTRINSIC, span, "decoration {} is given twice", decoration.number)),
            Err(position) => all.insert(position, decoration),
        }
        let id = self.unit.spirv_decorations.push(all);
        *qualifiers = self.unit.edit_layout(*qualifiers, |layout| layout.spirv_decorations = Some(id));
    }

    pub fn add_spirv_storage_class(&mut self, qualifiers: &mut Qualifiers, number: u32, span: Span) {
        self.add_storage(qualifiers, Storage::Spirv, span);
        *qualifiers = self.unit.edit_layout(*qualifiers, |layout| layout.spirv_storage_class = Some(number));
    }

    pub fn spirv_type_as_operand(&mut self, specifier: &TypeSpecifier) -> SpirvTypeOperand {
        SpirvTypeOperand::Type(self.complete_type(specifier, &[]))
    }

    /// A literal stands for itself, and any other constant for its id.
    pub fn spirv_value_as_operand(&mut self, node: NodeId, is_id: bool) -> SpirvTypeOperand {
        let (ty, qualifiers) = (self.unit[node].ty, self.unit[node].qualifiers);
        let bits = match self.unit.constant(node) {
            Some(&[Value::String(text)]) => return SpirvTypeOperand::String(text),
            Some(&[Value::Float(value)]) if ty == Type::FLOAT => (value as f32).to_bits(),
            Some(&[value]) if matches!(ty, Type::INT | Type::UINT | Type::BOOL) => value.as_i64() as u32,
            _ if qualifiers.is_specialization() => {
                return SpirvTypeOperand::Specialized(self.unit.shared_size_node(node));
            }
            _ => {
                error!(self, BAD_INTRINSIC, self.extent(node), "expected a type, a string or a 32-bit constant");
                0
            }
        };
        if qualifiers.has(Flags::LITERAL) && !is_id {
            SpirvTypeOperand::Literal(bits)
        } else {
            SpirvTypeOperand::Constant(ty, bits)
        }
    }

    pub fn spirv_type(&mut self, definition: SpirvType) -> Type {
        let id = self.unit.types.spirv_types.intern(definition);
        self.unit.types.intern(TypeKind::Spirv(id))
    }
}

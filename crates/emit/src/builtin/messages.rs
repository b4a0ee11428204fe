//! Messages from a running shader.

use glasswing_spirv::{Capability, DebugPrintf, Decoration, Id, Op as S, encode_string, operands};
use glasswing_tree::{Scalar, Value};

use super::Call;
use crate::Emitter;
use crate::builder::{Ids, Operands, ids};

impl Emitter<'_> {
    pub(super) fn debug_printf(&mut self, call: Call<'_>) -> Id {
        let values = self.values(call.arguments);
        self.extension("SPV_KHR_non_semantic_info");
        let (set, void) = (self.module.import("NonSemantic.DebugPrintf"), self.void_type());
        self.extended(set, DebugPrintf::DebugPrintf.0, void, &values);
        Id::NONE
    }

    /// The message is a structure of the text and the other arguments, with a second type that gives its layout.
    pub(super) fn abort(&mut self, call: Call<'_>) -> Id {
        self.require_with_extension(Capability::AbortKHR);
        self.require_with_extension(Capability::ConstantDataKHR);
        let unit = self.unit;
        let text = match call.arguments.first().and_then(|&first| unit.constant(first)) {
            Some(&[Value::String(name)]) => &unit.names[name],
            _ => "",
        };
        let words: Operands = encode_string(text).collect();
        let mut size = 4 * words.len() as u32;
        self.capability(Capability::Int8);
        let shape = operands![self.scalar_type(Scalar::Int8), self.uint(size)];
        let text_type = self.module.intern_type(S::TypeArray, &shape);
        let laid_out_text = self.module.add_global(S::TypeArray, Id::NONE, &shape);
        self.decorate_once(text_type, Decoration::UTFEncodedKHR);
        self.module.decorate(laid_out_text, Decoration::UTFEncodedKHR, &[]);
        self.module.decorate(laid_out_text, Decoration::ArrayStride, &[1]);

        let mut values = Ids::from_slice(&[self.module.add_global(S::ConstantDataKHR, text_type, &words)]);
        values.extend(self.values(call.arguments.get(1..).unwrap_or_default()));
        let mut members: Ids = values.iter().map(|&value| self.type_of(value)).collect();
        let value_type = self.named_struct(&members, "abortMessageValueType");
        members[0] = laid_out_text;
        let laid_out = self.named_struct(&members, "abortMessageLoadType");
        self.module.decorate_member(laid_out, 0, Decoration::Offset, &[0]);
        for (&argument, index) in call.arguments.iter().zip(0..).skip(1) {
            let ty = unit[argument].ty;
            let width = unit.types.scalar_of(ty).map_or(4, |scalar| scalar.bits().div_ceil(8));
            size = size.next_multiple_of(width);
            self.module.decorate_member(laid_out, index, Decoration::Offset, &[size]);
            size = size.saturating_add(width.saturating_mul(unit.types.component_count(ty)));
        }
        let message = self.op_ids(S::CompositeConstruct, value_type, &values);
        self.terminate(S::AbortKHR, &operands![laid_out, message]);
        Id::NONE
    }

    pub(super) fn named_struct(&mut self, members: &[Id], name: &str) -> Id {
        let ty = self.module.add_global(S::TypeStruct, Id::NONE, &ids(members));
        self.name(ty, name);
        ty
    }
}

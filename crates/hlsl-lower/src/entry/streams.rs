//! The streams of geometry shaders.

use glasswing_lang::Stage;
use glasswing_tree::{NodeId, Op, Storage, Type};

use super::ports::Port;
use crate::Lowerer;
use crate::intrinsics::{Built, Call};

impl Lowerer<'_> {
    pub fn stream_method(&mut self, stream: NodeId, call: Call<'_>) -> Built {
        Some(match *call.arguments {
            // The file's geometry shader is not the one that is compiled.
            _ if self.stage() != Stage::Geometry => self.number(0.0, Type::FLOAT, call.span),
            [vertex] => {
                // The outputs may not be known yet.
                let (node, vertex) = (self.statements(&[], call.span), self.coerce(vertex, self.ty(stream)));
                self.entry.appends.push((node, vertex));
                node
            }
            _ => self.operation(Op::EndPrimitive, &[], Type::VOID, call.span),
        })
    }

    /// Makes each `Append` copy its vertex to the entry point's stream, and emit it.
    pub(super) fn expand_appends(&mut self, stream: Option<(&Port, Type)>) {
        for (node, vertex) in std::mem::take(&mut self.entry.appends) {
            // One of another type belongs to another entry point of the file.
            let Some((port, _)) = stream.filter(|it| self.unit.types.same(it.1, self.ty(vertex))) else { continue };
            let span = self.span(node);
            if !self.is_within_limits(span) {
                return;
            }
            let steps =
                [self.copy_result(port, vertex, None, span), self.operation(Op::EmitVertex, &[], Type::VOID, span)];
            let expansion = self.statements(&steps, span);
            self.unit[node] = self.unit[expansion];
            self.drop_positions(node, |storage| storage == Storage::Out);
        }
    }
}

//! The rules for cooperative matrices and vectors, and for tensors.

use super::Call;

impl Call<'_> {
    pub(super) fn cooperative(&mut self) {}
}

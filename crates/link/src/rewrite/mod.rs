//! Options that rewrite a unit's tree between parsing and linking.

mod invert_y;
mod relaxed;
mod sampled_textures;
mod split_opaque;

pub use invert_y::invert_y;
pub use relaxed::relax;
pub use sampled_textures::combine_textures;

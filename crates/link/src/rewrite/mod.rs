//! Options that rewrite a unit's tree between parsing and linking.

mod invert_y;
mod sampled_textures;

pub use invert_y::invert_y;
pub use sampled_textures::combine_textures;

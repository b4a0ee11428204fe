#![no_main]

glasswing_fuzz::shader_target!(glasswing::Language::Hlsl);

// Reflection, in the form that `glasswing reflect --format json` prints. Offsets, sizes and strides are in bytes.

import type { Stage } from "./types.js";

export interface Reflection {
  version: number;
  entry_points: EntryPoint[];
  resources: Resource[];
  push_constants: PushConstants[];
  specialization_constants: SpecializationConstant[];
}

export interface EntryPoint {
  name: string;
  stage: Stage;
  workgroup_size: [number, number, number] | null;
  workgroup_size_ids: (number | null)[];
  inputs: Variable[];
  outputs: Variable[];
}

export interface Variable {
  name: string;
  type_name: string;
  location: number;
  component: number;
  location_count: number;
  index: number;
}

export type DescriptorType =
  | "sampler"
  | "combined_image_sampler"
  | "sampled_image"
  | "storage_image"
  | "uniform_texel_buffer"
  | "storage_texel_buffer"
  | "uniform_buffer"
  | "storage_buffer"
  | "input_attachment"
  | "acceleration_structure"
  | "tensor";

export interface Resource {
  name: string;
  set: number;
  binding: number;
  descriptor_type: DescriptorType;
  /** `null` for an array whose size the host chooses. */
  count: number | null;
  stages: Stage[];
  type_name: string;
  input_attachment_index: number | null;
  size: number | null;
  members: Member[];
  alias_of: string | null;
  binding_stages: Stage[];
}

export interface PushConstants {
  name: string;
  offset: number;
  size: number;
  stages: Stage[];
  members: Member[];
}

export interface Member {
  name: string;
  type_name: string;
  offset: number;
  size: number;
  dimensions: { count: number | null; stride: number }[];
  matrix_stride: number | null;
  row_major: boolean;
  members: Member[];
}

export interface SpecializationConstant {
  name: string;
  id: number;
  type_name: string;
  size: number;
  default: boolean | number | null;
  stages: Stage[];
}

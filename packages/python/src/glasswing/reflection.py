"""Reflection, in the form that `glasswing reflect --format json` prints. Offsets, sizes and strides are in bytes."""

from typing import Literal, TypedDict

from .inputs import Stage

DescriptorType = Literal[
    "sampler",
    "combined_image_sampler",
    "sampled_image",
    "storage_image",
    "uniform_texel_buffer",
    "storage_texel_buffer",
    "uniform_buffer",
    "storage_buffer",
    "input_attachment",
    "acceleration_structure",
    "tensor",
]


class Variable(TypedDict):
    name: str
    type_name: str
    location: int
    component: int
    location_count: int
    index: int


class EntryPoint(TypedDict):
    name: str
    stage: Stage
    workgroup_size: list[int] | None
    workgroup_size_ids: list[int | None]
    inputs: list[Variable]
    outputs: list[Variable]


class Dimension(TypedDict):
    count: int | None
    stride: int


class Member(TypedDict):
    name: str
    type_name: str
    offset: int
    size: int
    dimensions: list[Dimension]
    matrix_stride: int | None
    row_major: bool
    members: list["Member"]


class Resource(TypedDict):
    name: str
    set: int
    binding: int
    descriptor_type: DescriptorType
    count: int | None
    stages: list[Stage]
    type_name: str
    input_attachment_index: int | None
    size: int | None
    members: list[Member]
    alias_of: str | None
    binding_stages: list[Stage]


class PushConstants(TypedDict):
    name: str
    offset: int
    size: int
    stages: list[Stage]
    members: list[Member]


class SpecializationConstant(TypedDict):
    name: str
    id: int
    type_name: str
    size: int
    default: bool | int | float | None
    stages: list[Stage]


class Reflection(TypedDict):
    version: int
    entry_points: list[EntryPoint]
    resources: list[Resource]
    push_constants: list[PushConstants]
    specialization_constants: list[SpecializationConstant]

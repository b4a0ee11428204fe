// One measurement, in a fresh process or page.

const SHADER = `#version 450
layout(set = 0, binding = 0) uniform Scene { vec4 lights[4]; vec3 eye; float shininess; };
layout(set = 0, binding = 1) uniform sampler linear;
layout(set = 0, binding = 2) uniform texture2D albedo;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

float shade(vec3 light, vec3 n) {
    vec3 toLight = normalize(light - position);
    vec3 halfway = normalize(toLight + normalize(eye - position));
    return max(dot(n, toLight), 0.0) + pow(max(dot(n, halfway), 0.0), shininess);
}

void main() {
    float sum = 0.1;
    for (int i = 0; i < 4; i++) sum += lights[i].w * shade(lights[i].xyz, normalize(normal));
    color = vec4(texture(sampler2D(albedo, linear), uv).rgb * sum, 1.0);
}`;

const LATER_COMPILES = 50;

/**
 * Milliseconds from before the import to the first module, and for each later module.
 * @param {() => Promise<() => any>} importPackage
 */
export async function measure(importPackage) {
  const start = performance.now();
  const loading = (await importPackage())();
  // Their object for Node resolves to itself for ever, so it must not be awaited.
  const compiler = loading.compileGLSL ? loading : await loading;
  compiler.compileGLSL(SHADER, "fragment", false);
  const first = performance.now();
  for (let count = 0; count < LATER_COMPILES; count++) compiler.compileGLSL(SHADER, "fragment", false);
  return { first: first - start, later: (performance.now() - first) / LATER_COMPILES };
}

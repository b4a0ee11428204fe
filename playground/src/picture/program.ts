// A fragment shader as a WebGL program that covers the canvas.

/** The inputs that a shader gets by naming a uniform so. `iTime`, `uTime` and `u_time` count as `time`. */
export type Inputs = Record<"time" | "frame" | "resolution" | "mouse", number[]>;

type Gl = WebGL2RenderingContext;

interface Uniform {
  input: keyof Inputs;
  set(values: number[]): void;
}

/** Each input of the fragment shader gets the position in the picture, from 0 to 1. */
function vertexShaderFor(fragmentShader: string): string {
  const inputs = [...fragmentShader.matchAll(/^((?:\w+ )*)in (\w+) (_vs2fs_\w+);/gm)];
  return `#version 300 es
    ${inputs.map(([, qualifiers, type, name]) => `${qualifiers}out ${type} ${name};`).join("\n")}
    void main() {
      vec4 place = vec4((gl_VertexID & 1) * 2, gl_VertexID & 2, 0, 1);
      gl_Position = vec4(place.xy * 2.0 - 1.0, 0, 1);
      ${inputs.map(([, , type, name]) => `${name} = ${type}(place);`).join("\n")}
    }`;
}

function link(gl: Gl, fragmentShader: string): WebGLProgram {
  const program = gl.createProgram();
  const sources = { [gl.VERTEX_SHADER]: vertexShaderFor(fragmentShader), [gl.FRAGMENT_SHADER]: fragmentShader };
  let log = "";
  for (const [type, source] of Object.entries(sources)) {
    const shader = gl.createShader(Number(type));
    if (!shader) throw new Error("the browser has taken WebGL away");
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    log += gl.getShaderInfoLog(shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  log ||= gl.getProgramInfoLog(program) ?? "";
  gl.deleteProgram(program);
  throw new Error(log.split("\n")[0]);
}

function inputNamed(uniformName: string): keyof Inputs | undefined {
  // naga may add `_` or `_1` to a name.
  const name = uniformName.match(/\.(?:[iug]_?)?(time|frame|resolution|mouse)(?:_\d*)?$/i)?.[1];
  return name?.toLowerCase() as keyof Inputs | undefined;
}

export class Program {
  readonly #program: WebGLProgram;
  readonly #buffers: WebGLBuffer[] = [];
  readonly #uniforms: Uniform[] = [];

  constructor(
    private readonly gl: Gl,
    fragmentShader: string,
  ) {
    const program = link(gl, fragmentShader);
    this.#program = program;
    gl.useProgram(program);
    for (let block = 0; block < gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_BLOCKS); block++) {
      const buffer = gl.createBuffer();
      const size: number = gl.getActiveUniformBlockParameter(program, block, gl.UNIFORM_BLOCK_DATA_SIZE);
      gl.uniformBlockBinding(program, block, block);
      gl.bindBufferBase(gl.UNIFORM_BUFFER, block, buffer);
      gl.bufferData(gl.UNIFORM_BUFFER, size, gl.DYNAMIC_DRAW);
      this.#buffers.push(buffer);
    }
    for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) this.#addUniform(index);
  }

  get isAnimated(): boolean {
    return this.#uniforms.some(({ input }) => input === "time" || input === "frame");
  }

  draw(inputs: Inputs): void {
    for (const { input, set } of this.#uniforms) set([...inputs[input], 0, 0, 0]);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, 3);
  }

  destroy(): void {
    this.gl.deleteProgram(this.#program);
    for (const buffer of this.#buffers) this.gl.deleteBuffer(buffer);
  }

  #addUniform(index: number): void {
    const [gl, program] = [this.gl, this.#program];
    const { name = "", type = 0 } = gl.getActiveUniform(program, index) ?? {};
    const types: Record<number, { count: number; isFloat: boolean; method: `uniform${string}v` & keyof Gl }> = {
      [gl.FLOAT]: { count: 1, isFloat: true, method: "uniform1fv" },
      [gl.FLOAT_VEC2]: { count: 2, isFloat: true, method: "uniform2fv" },
      [gl.FLOAT_VEC3]: { count: 3, isFloat: true, method: "uniform3fv" },
      [gl.FLOAT_VEC4]: { count: 4, isFloat: true, method: "uniform4fv" },
      [gl.INT]: { count: 1, isFloat: false, method: "uniform1iv" },
      [gl.INT_VEC2]: { count: 2, isFloat: false, method: "uniform2iv" },
      [gl.UNSIGNED_INT]: { count: 1, isFloat: false, method: "uniform1uiv" },
      [gl.UNSIGNED_INT_VEC2]: { count: 2, isFloat: false, method: "uniform2uiv" },
    };
    const [input, form] = [inputNamed(name), types[type]];
    if (!input || !form) return;
    const buffer = this.#buffers[gl.getActiveUniforms(program, [index], gl.UNIFORM_BLOCK_INDEX)[0]];
    const [offset] = gl.getActiveUniforms(program, [index], gl.UNIFORM_OFFSET);
    // naga makes plain uniforms of push constants.
    const location = gl.getUniformLocation(program, name);
    const set = (all: number[]) => {
      const values = all.slice(0, form.count);
      if (!buffer) return Reflect.apply(gl[form.method], gl, [location, values]);
      gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
      gl.bufferSubData(gl.UNIFORM_BUFFER, offset, form.isFloat ? new Float32Array(values) : new Int32Array(values));
    };
    this.#uniforms.push({ input, set });
  }
}

// The image that every 2D texture shows.

const SIZE = 256;
const SQUARE = 32;

/** Binds it to unit 0, which all samplers use by default. It repeats without a seam. */
export function bindTestCard(gl: WebGL2RenderingContext): void {
  const pixels = new Uint8Array(SIZE * SIZE * 4);
  const wave = (at: number) => 0.5 - 0.5 * Math.cos((2 * Math.PI * at) / SIZE);
  for (let y = 0; y < SIZE; y++) {
    for (let x = 0; x < SIZE; x++) {
      const level = (x ^ y) & SQUARE ? 255 : 170;
      pixels.set(
        [level * (0.15 + 0.8 * wave(x)), level * (0.35 + 0.5 * wave(y)), level * 0.8, 255],
        (y * SIZE + x) * 4,
      );
    }
  }
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, SIZE, SIZE, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  gl.generateMipmap(gl.TEXTURE_2D);
}

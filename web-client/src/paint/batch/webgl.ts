import type { Camera } from "../camera.ts";
import { resize } from "../canvas.ts";
import { type Batch, type BatchRenderer, type Blend, HALO, MIN_RADIUS, STRIDE } from "./batch.ts";

/** WebGL with no GPU behind it is several times slower than writing the pixels ourselves. */
const SOFTWARE_RENDERERS = /swiftshader|llvmpipe|softpipe|software|basic render/i;

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec4 ends;
layout(location = 1) in float size;
layout(location = 2) in vec4 bgra;
uniform vec3 view;
uniform vec2 screen;
uniform bool light;
out vec2 offset;
flat out vec4 color;
flat out float radius;
flat out float halo;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2. - 1.;
  vec2 along = ends.zw - ends.xy;
  bool isDisc = along == vec2(0);
  radius = max(size * view.z, ${MIN_RADIUS});
  halo = light && isDisc ? radius * ${HALO}. : 0.;
  offset = max(halo, radius + 1.) * (isDisc ? corner : vec2(0, corner.y));
  vec2 spread = isDisc ? offset : normalize(vec2(-along.y, along.x)) * offset.y;
  vec2 pixel = view.xy + (corner.x < 0. ? ends.xy : ends.zw) * view.z + spread;
  gl_Position = vec4(pixel / screen * 2. - 1., 0, 1);
  color = bgra.bgra;
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec2 offset;
flat in vec4 color;
flat in float radius;
flat in float halo;
out vec4 result;
void main() {
  float cover = clamp(radius + .5 - length(offset), 0., 1.);
  if (halo > 0.) {
    float squared = min(dot(offset, offset) / (halo * halo), 1.);
    cover = (1. - squared) * (1. - squared) / (1. + 14. * squared);
  }
  result = vec4(color.rgb, 1) * color.a * cover;
}`;

/** Remembered, because finding out takes a context, which is slow to make in software. */
let hasNoGpu = false;

const loseContext = (gl: WebGL2RenderingContext) => gl.getExtension("WEBGL_lose_context")?.loseContext();

/** Draws a batch as instanced quads. */
export class WebGlRenderer implements BatchRenderer {
  readonly name = "WebGL";
  private readonly gl: WebGL2RenderingContext;
  private readonly program: WebGLProgram;
  private readonly disposal = new AbortController();

  /** Returns a renderer if this machine has a real GPU. `onLost` is called if the WebGL context is lost. */
  static onHardware(onLost: () => void): WebGlRenderer | undefined {
    const gl = hasNoGpu
      ? null
      : document.createElement("canvas").getContext("webgl2", { antialias: false, depth: false });
    const renderer = gl?.getParameter(
      gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
    );
    if (gl && !SOFTWARE_RENDERERS.test(renderer)) return new WebGlRenderer(gl, onLost);
    hasNoGpu = true;
    if (gl) loseContext(gl);
    return undefined;
  }

  private constructor(gl: WebGL2RenderingContext, onLost: () => void) {
    gl.canvas.addEventListener("webglcontextlost", onLost, { signal: this.disposal.signal });
    this.gl = gl;
    this.program = gl.createProgram();
    this.attach(gl.VERTEX_SHADER, VERTEX_SHADER);
    this.attach(gl.FRAGMENT_SHADER, FRAGMENT_SHADER);
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.vertexAttribPointer(0, 4, gl.FLOAT, false, STRIDE * 4, 0);
    gl.vertexAttribPointer(1, 1, gl.FLOAT, false, STRIDE * 4, 16);
    gl.vertexAttribPointer(2, 4, gl.UNSIGNED_BYTE, true, STRIDE * 4, 20);
    for (const attribute of [0, 1, 2]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribDivisor(attribute, 1);
    }
    gl.enable(gl.BLEND);
  }

  paint(batch: Batch, blend: Blend, camera: Camera, onto: CanvasRenderingContext2D): void {
    const { gl, program } = this;
    const { pixelRatio, origin, scale } = camera;
    const { width, height } = onto.canvas;
    resize(gl.canvas as HTMLCanvasElement, width, height);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.blendFunc(gl.ONE, blend === "light" ? gl.ONE : gl.ONE_MINUS_SRC_ALPHA);
    gl.uniform3f(
      gl.getUniformLocation(program, "view"),
      origin[0] * pixelRatio,
      height - origin[1] * pixelRatio,
      scale * pixelRatio,
    );
    gl.uniform2f(gl.getUniformLocation(program, "screen"), width, height);
    gl.uniform1i(gl.getUniformLocation(program, "light"), Number(blend === "light"));
    gl.bufferData(gl.ARRAY_BUFFER, batch.words, gl.STREAM_DRAW, 0, batch.count * STRIDE);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, batch.count);
    onto.drawImage(gl.canvas, 0, 0, width / pixelRatio, height / pixelRatio);
  }

  dispose(): void {
    this.disposal.abort();
    loseContext(this.gl);
  }

  private attach(kind: GLenum, source: string): void {
    const shader = this.gl.createShader(kind);
    if (!shader) return;
    this.gl.shaderSource(shader, source);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.program, shader);
  }
}

/** The camera, the light and the sky. */
import {
  ACESFilmicToneMapping,
  AmbientLight,
  Color,
  DataTexture,
  DirectionalLight,
  EquirectangularReflectionMapping,
  Fog,
  LinearFilter,
  PerspectiveCamera,
  Raycaster,
  Scene,
  SRGBColorSpace,
  Vector2,
  WebGLRenderer,
  type Ray,
  type Texture,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const HAZE = new Color(0xe6dccb);

function sky(): Texture {
  const [width, height] = [128, 64];
  const pixels = new Uint8Array(4 * width * height);
  for (let row = 0; row < height; row++) {
    const up = (2 * row + 1) / height - 1;
    const far = new Color(up > 0 ? 0x4f8fdc : 0x6e6558);
    const hex = HAZE.clone()
      .lerp(far, 1 - Math.exp(up > 0 ? -11 * up : 3 * up))
      .getHex();
    for (let i = row * width; i < (row + 1) * width; i++) {
      pixels.set([hex >> 16, (hex >> 8) & 255, hex & 255, 255], 4 * i);
    }
  }
  const texture = new DataTexture(pixels, width, height);
  texture.mapping = EquirectangularReflectionMapping;
  texture.colorSpace = SRGBColorSpace;
  texture.magFilter = texture.minFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

function sun(): DirectionalLight {
  const light = new DirectionalLight(0xffe6c4, 3);
  light.position.set(13, 12, 11);
  light.castShadow = true;
  light.shadow.mapSize.setScalar(2048);
  light.shadow.normalBias = 0.02;
  light.shadow.radius = 2;
  Object.assign(light.shadow.camera, { left: -13, right: 13, top: 11, bottom: -11, far: 50 });
  return light;
}

export class View {
  readonly scene = new Scene();
  readonly #camera = new PerspectiveCamera(42, 1, 0.1, 400);
  readonly #renderer: WebGLRenderer;
  #isStale = true;

  constructor(canvas: HTMLCanvasElement) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.toneMapping = ACESFilmicToneMapping;
    this.scene.background = this.scene.environment = sky();
    this.scene.environmentIntensity = 0.55;
    this.scene.fog = new Fog(HAZE, 18, 90);
    this.scene.add(sun(), new AmbientLight(0xffe2c0, 0.7));

    this.#camera.position.set(0.6, 3.4, 11.4);
    const controls = new OrbitControls(this.#camera, canvas);
    controls.target.set(-0.7, 1.3, 0);
    controls.maxPolarAngle = Math.PI / 2;
    controls.screenSpacePanning = false;
    controls.minDistance = 2;
    controls.maxDistance = 40;
    controls.update();
    controls.addEventListener("change", () => (this.#isStale = true));
    canvas.addEventListener("webglcontextrestored", () => (this.#isStale = true));
    addEventListener("resize", () => {
      this.#resize();
    });
    this.#resize();
  }

  /** Through a point of the window. */
  rayAt(x: number, y: number): Ray {
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight),
      this.#camera,
    );
    return caster.ray;
  }

  /** A still scene is not drawn again. */
  draw(hasChanged: boolean): void {
    if (hasChanged || this.#isStale) {
      this.#renderer.render(this.scene, this.#camera);
    }
    this.#isStale = false;
  }

  #resize(): void {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.#camera.aspect = innerWidth / innerHeight;
    this.#camera.zoom = Math.min(this.#camera.aspect / 1.3, 1);
    this.#camera.updateProjectionMatrix();
    this.#isStale = true;
  }
}

// The module that wasm-bindgen makes from `web/src/lib.rs`.

export function initSync(options: { module: WebAssembly.Module }): unknown;
export function perform(request: string): string;

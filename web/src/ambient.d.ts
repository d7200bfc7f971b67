/** Made by tools/script-api.js. */
declare module "script-api" {
  export interface ApiName {
    label: string;
    type: "function" | "variable";
    detail?: string;
    info?: string;
    members?: ApiName[];
  }
  const names: ApiName[];
  export default names;
}

interface JSON {
  rawJSON?(text: string): unknown;
}

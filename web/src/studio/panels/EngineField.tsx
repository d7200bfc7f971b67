import { SelectField } from "../../shared/controls";
import type { Engine } from "../scenario";

const ENGINES = {
  "": "JavaScript (the server's default)",
  v8: "JavaScript on V8",
  js2py: "JavaScript on js2py",
  python: "Python",
};

export function EngineField({ value, onChange }: { value: Engine; onChange(it: Engine): void }) {
  return (
    <SelectField<keyof typeof ENGINES>
      label="Engine"
      options={ENGINES}
      value={value ?? ""}
      onChange={(it) => onChange(it || null)}
    />
  );
}

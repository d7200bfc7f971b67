import { SelectField } from "../../shared/controls";
import { ENGINES, type Engine } from "../scenario";

const OPTIONS = { "": "JavaScript (the server's default)", ...ENGINES };

export function EngineField({ value, onChange }: { value: Engine; onChange(it: Engine): void }) {
  return (
    <SelectField<keyof typeof OPTIONS>
      label="Engine"
      options={OPTIONS}
      value={value ?? ""}
      onChange={(it) => onChange(it || null)}
    />
  );
}

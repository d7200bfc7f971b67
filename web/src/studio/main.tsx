import "../styles/studio.css";
import { route } from "../shared/route";
import { mount } from "../shared/Shell";
import { ScenarioList } from "./ScenarioList";
import { Workspace } from "./Workspace";

function Studio() {
  const [, id, adventure, turn] = route.value;
  return id ? (
    <Workspace key={route.value.join()} {...{ id, adventure, turn }} />
  ) : (
    <ScenarioList />
  );
}

mount({ name: "studio", roles: ["editor", "admin"], View: Studio });

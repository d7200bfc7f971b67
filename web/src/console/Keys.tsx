import { api, body, type Schema } from "../shared/api";
import { Await, Badge, Empty, Field, SelectField, TextField } from "../shared/controls";
import { ask, confirm } from "../shared/dialogs";
import { moment } from "../shared/format";
import { usePages } from "../shared/loading";
import { attempt } from "../shared/notices";
import { Table } from "../shared/Table";

type Key = Schema["KeyView"];

const ROLES: Record<Key["role"], string> = {
  editor: "Editor: writes and plays its own scenarios",
  frontend: "Frontend: a game that plays any scenario",
  admin: "Admin: may do everything",
};

const ofKey = ({ id }: Key) => ({ params: { path: { key_id: id } } });

function reveal({ name, key }: Schema["NewKey"]) {
  const control = (links: object) => (
    <input
      class="mono"
      readOnly
      value={key}
      onFocus={(it) => it.currentTarget.select()}
      {...links}
    />
  );
  void ask({
    title: `The key for ${name}`,
    body: <Field label="Secret" hint="Copy it now. It is never shown again." control={control} />,
  });
}

async function issue() {
  const answer = await ask({
    title: "Issue a key",
    body: (
      <>
        <TextField name="name" label="Name" hint="Who or what will hold it." required />
        <SelectField name="role" label="Role" options={ROLES} />
      </>
    ),
    choices: ["Issue"],
  });
  if (!answer) return;
  const wanted = { name: answer.field("name"), role: answer.field("role") as Key["role"] };
  reveal(await body(api.POST("/v1/keys", { body: wanted })));
}

async function rotate(key: Key) {
  const warning =
    "The old secret stops working at once. Scenarios and adventures stay with the key.";
  if (await confirm(`Rotate the key of ${key.name}?`, warning, "Rotate")) {
    reveal(await body(api.POST("/v1/keys/{key_id}/rotate", ofKey(key))));
  }
}

async function revoke(key: Key) {
  const warning = "It stops working at once, and so do its adventures' tokens. This is for good.";
  if (await confirm(`Revoke the key of ${key.name}?`, warning, "Revoke")) {
    await api.DELETE("/v1/keys/{key_id}", ofKey(key));
  }
}

export function Keys() {
  const keys = usePages((query) => api.GET("/v1/keys", { params: { query } }), []);
  const doing = (work: () => Promise<void>) => () => attempt(work).then(keys.reload);
  return (
    <>
      <div class="row">
        <h1>Keys</h1>
        <button class="primary push" onClick={doing(issue)}>
          Issue a key
        </button>
      </div>
      <Await loaded={keys}>
        {(rows) =>
          rows.length ? (
            <Table
              label="Keys"
              rows={rows}
              keyOf={(it) => it.id}
              columns={{
                Name: (it) => it.name,
                Role: (it) => <Badge>{it.role}</Badge>,
                Issued: (it) => moment(it.created_at),
              }}
              actions={(it) => (
                <>
                  <button onClick={doing(() => rotate(it))}>Rotate</button>
                  <button onClick={doing(() => revoke(it))}>Revoke</button>
                </>
              )}
            />
          ) : (
            <Empty title="No keys yet">
              Give each author an editor key, and each game a frontend key.
            </Empty>
          )
        }
      </Await>
    </>
  );
}

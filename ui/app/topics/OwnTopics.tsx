import { useState } from "preact/hooks";
import type { Choice } from "../../api/generated";
import { Card, choose, Dialog, Field, Form, PrivateHidden, useShowPrivate, useTypedCall } from "../kit";
import { Rules } from "../settings/Rules";

type OwnTopic = Extract<Choice, { kind: "own_topic" }>;

const OFFERED_PAGES = 4;

export function OwnTopics({ topics }: { topics: OwnTopic[] }) {
  const [editedName, setEditedName] = useState<string>();
  const edited = topics.find(({ name }) => name === editedName);
  const close = () => setEditedName(undefined);
  // Examples under a name that is in use join that topic, so an edit takes the old ones off first.
  const replace = async (old: OwnTopic, topic: OwnTopic) => {
    const isSaved = await choose([{ ...old, examples: null }, topic], "The topic is saved.");
    if (isSaved) close();
    return isSaved;
  };
  return (
    <Card
      title="Your own private topics"
      lead="For what the list of topics lacks. Anything like the examples is private."
    >
      <OwnTopicForm action="Add the topic" save={(topic) => choose([topic], "The topic is private now.")} />
      <Rules
        rules={topics.map((topic) => ({
          name: topic.name,
          note: topic.examples?.join("; "),
          removal: { ...topic, examples: null },
          edit: () => setEditedName(topic.name),
        }))}
      />
      <PrivateHidden>The list shows with “Show private”, and you can edit a topic there.</PrivateHidden>
      {edited && (
        <Dialog title={`Edit ${edited.name}`} onClose={close}>
          <p class="muted">
            If you take an example out, pages that were private only because of it stop being private.
          </p>
          <OwnTopicForm
            key={edited.examples?.join()}
            topic={edited}
            action="Save"
            save={(topic) => replace(edited, topic)}
          />
        </Dialog>
      )}
    </Card>
  );
}

interface FormProps {
  topic?: OwnTopic;
  action: string;
  save: (topic: OwnTopic) => Promise<boolean>;
}

function OwnTopicForm({ topic, action, save }: FormProps) {
  const [name, setName] = useState(topic?.name ?? "");
  const [examples, setExamples] = useState(topic?.examples?.join("\n") ?? "");
  const words = name.trim();
  const show_private = useShowPrivate();
  const alike = useTypedCall("find_pages", words ? { words, show_private } : null).data ?? [];
  const offered = alike.filter(({ title }) => !examples.includes(title)).slice(0, OFFERED_PAGES);
  const submit = async () => {
    if (!(await save({ kind: "own_topic", name, examples: examples.split("\n") }))) return;
    setName("");
    setExamples("");
  };
  return (
    <Form class="stack tight" onSubmit={submit}>
      <Field label="Name">
        <input required spellcheck={false} value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </Field>
      <Field label="Words or page titles, one a line">
        <textarea
          rows={topic ? 8 : 3}
          required
          spellcheck={false}
          value={examples}
          onInput={(event) => setExamples(event.currentTarget.value)}
        />
      </Field>
      {offered.length > 0 && <small>Add one of your pages as an example:</small>}
      {offered.map(({ title }) => (
        <button type="button" class="quiet" onClick={() => setExamples(`${examples.trim()}\n${title}`.trim())}>
          <span class="clip">+ {title}</span>
        </button>
      ))}
      <button class={topic && "primary"}>{action}</button>
    </Form>
  );
}

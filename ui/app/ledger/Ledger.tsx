import { engineName } from "../engines/names";
import { Card, dateTime, Empty, HINT_IS, Icon, Loaded, More, Page, useCall, useShowPrivate } from "../kit";
import { pathText } from "../topics/TopicPath";
import { Knowledge } from "./Knowledge";

export function Ledger() {
  return (
    <Page
      wide
      title="What was sent"
      lead={`Every request that Privet has made, and what the engines could work out from them. ${HINT_IS}`}
    >
      <Knowledge />
      <Card
        title="Every request"
        lead="What was sent cannot be recalled. Pages that your browser loads through Privet’s proxy are not listed."
      >
        <Entries />
      </Card>
    </Page>
  );
}

function Entries({ before }: { before?: number }) {
  return (
    <Loaded of={useCall("ledger", { before, show_private: useShowPrivate() })}>
      {({ entries, next }) => (
        <>
          {!entries.length && <Empty>{before ? "That is all." : "Nothing has been sent."}</Empty>}
          <table class="ledger" hidden={!entries.length}>
            <thead>
              <tr>
                <th>When</th>
                <th>To whom</th>
                <th>What</th>
                <th>Why</th>
              </tr>
            </thead>
            <tbody>
              {entries.map(({ time, recipient, text, why, topics, filters, in_memory_only, unsent }) => (
                <tr>
                  <td class="muted">{dateTime(time)}</td>
                  <td>{engineName(recipient)}</td>
                  <td>
                    {text === null ? (
                      <span class="badge private">
                        <Icon name="lock" /> Hidden until “Show private”
                      </span>
                    ) : (
                      <code>{text}</code>
                    )}
                    {filters && <div class="small muted">Asked for: {filters}</div>}
                  </td>
                  <td>
                    {why} {in_memory_only && <span class="badge">Listed until Privet closes</span>}
                    {unsent && <span class="badge">Not sent: no connection</span>}
                    {topics.map((path) => (
                      <div class="small muted">{pathText(path)}</div>
                    ))}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
          {next !== null && (
            <More label="Earlier requests">
              <Entries before={next} />
            </More>
          )}
        </>
      )}
    </Loaded>
  );
}

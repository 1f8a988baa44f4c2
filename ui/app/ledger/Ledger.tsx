import { Card, dateTime, Empty, Icon, Loaded, More, Page, useCall, useShowPrivate } from "../kit";
import { pathText } from "../topics/TopicPath";
import { Knowledge } from "./Knowledge";

export function Ledger() {
  return (
    <Page
      wide
      title="Ledger"
      lead="Every request that Privet has made, and what the engines could work out from them. What was sent cannot be recalled."
    >
      <Knowledge />
      <Card title="Every request" lead="Browsing that Privet only relays is not listed.">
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
                  <td>{recipient}</td>
                  <td>
                    {text === null ? (
                      <span class="badge private">
                        <Icon name="lock" /> Hidden until “Show private”
                      </span>
                    ) : (
                      <code>{text}</code>
                    )}
                    {filters && <div class="small muted">With {filters}</div>}
                  </td>
                  <td>
                    {why} {in_memory_only && <span class="badge">In memory only</span>}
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

import type { CircleView } from "../../api/generated";
import { count, Dialog, Loaded, percent, useCall } from "../kit";
import { pathText } from "../topics/TopicPath";

/** What the other members get to see. */
export function Share(props: { circle: CircleView; onClose: () => void; onApprove?: () => unknown }) {
  const { circle, onClose, onApprove } = props;
  return (
    <Dialog title={`Your share with “${circle.name}”`} onClose={onClose}>
      <Loaded of={useCall("circle_share", { id: circle.id })}>
        {({ pages, transitions }) => (
          <>
            <p>
              Members see {count(pages.length, "page")}
              {transitions > 0 && `, ${count(transitions, "step")} that you took from one to another,`} and how long you
              usually read. They see no private page, and no time finer than a day.
            </p>
            <ul class="list scrolling" tabindex={0} aria-label="Shared pages">
              {pages.map(({ url, title, topic, interest }) => (
                <li key={url}>
                  <div class="grow">
                    <p class="clip">{title || url}</p>
                    <p class="small muted page-title">{url}</p>
                    <small>
                      {topic ? pathText(topic) : "No topic"} · interest {percent(interest)}
                    </small>
                  </div>
                </li>
              ))}
            </ul>
            {onApprove && (
              <div class="row end">
                <button onClick={onClose}>Not now</button>
                <button class="primary" onClick={onApprove}>
                  Share and keep it up to date
                </button>
              </div>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

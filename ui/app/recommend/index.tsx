import { FeedInvitation } from "../feeds";
import { call, useShowPrivate } from "../kit";
import { revision } from "../kit/state";
import { PrivateBadge } from "../review/Why";
import { BadgeOfPrivate, Lists } from "./Lists";

/** Under the search box of the start page. The key drops all that was loaded as soon as private things are hidden. */
export function Recommendations() {
  const showPrivate = useShowPrivate();
  return (
    <BadgeOfPrivate.Provider value={PrivateBadge}>
      <Lists key={showPrivate} call={call} showPrivate={showPrivate} revision={revision.use()} />
      <FeedInvitation />
    </BadgeOfPrivate.Provider>
  );
}

import type { SearchView } from "../../api/generated";
import { engineName } from "../engines/names";
import { act, call, enumerated } from "../kit";
import { nameOf } from "../topics/tree";

/** The hint, in the very words that would be sent. Nothing leaves until it is pressed. */
export function Offer({ view, onAccept }: { view: SearchView; onAccept: () => void }) {
  const { offer } = view.privacy;
  if (!offer || !view.done) return null;
  const topics = enumerated(offer.topics.map(nameOf));
  const accept = () => {
    onAccept();
    void act(() => call("accept_hint", { id: view.id, query: offer.query }));
  };
  return (
    <div class="offer">
      <button onClick={accept}>
        Also search <em>{offer.query === view.query ? `with ${topics}` : offer.query}</em>
      </button>
      <p class="small muted">
        This would tell {engineName(offer.engine)} that you read about {topics}.
      </p>
    </div>
  );
}

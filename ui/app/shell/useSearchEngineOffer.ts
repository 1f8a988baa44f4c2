import { useEffect } from "preact/hooks";

/** Lets Firefox add Privet with suggestions. It keeps a page's first titled link, so that one must have the key. */
export function useSearchEngineOffer(suggestionKey: string | undefined) {
  useEffect(() => {
    if (!suggestionKey) return;
    const link = Object.assign(document.createElement("link"), {
      rel: "search",
      type: "application/opensearchdescription+xml",
      title: "Privet",
      href: `/opensearch.xml?key=${suggestionKey}`,
    });
    document.head.append(link);
    return () => link.remove();
  }, [suggestionKey]);
}

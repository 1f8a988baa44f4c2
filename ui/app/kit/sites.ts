/** The sites in what was typed, apart by commas or spaces. A name such as “New York Times” is refused. */
export function sitesIn(typed: string): string[] {
  const sites = typed.split(/[\s,;]+/).filter(Boolean);
  if (sites.some((site) => !/[.:]|^localhost$/i.test(site)))
    throw new Error("Give a site by its address, such as nytimes.com, or http://wiki for one on your own network.");
  return sites;
}

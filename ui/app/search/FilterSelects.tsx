import type { Filters } from "../../api/generated";
import { Select } from "../kit";

const LANGUAGES =
  "ar bg ca cs da de el en es et fa fi fr he hi hr hu id it ja ko lt lv nb nl pl pt ro ru sk sl sr sv th tr uk vi zh";
const REGIONS =
  "AR AT AU BE BR CA CH CL CN CO CZ DE DK ES FI FR GB GR HK HU ID IE IL IN IT JP KR MX MY NL NO NZ PH PL PT RO RU SA SE SG TH TR TW UA US VN ZA";

function named(codes: string, type: "language" | "region") {
  const names = new Intl.DisplayNames("en", { type });
  return codes
    .split(" ")
    .map((code) => [code, names.of(code) ?? code] as const)
    .sort((a, b) => a[1].localeCompare(b[1]));
}

const OPTIONS = {
  language: ["Language", [[null, "Any language"], ...named(LANGUAGES, "language")]],
  region: ["Region", [[null, "Any region"], ...named(REGIONS, "region")]],
  time: [
    "Time",
    [
      [null, "Any time"],
      ["day", "Past day"],
      ["week", "Past week"],
      ["month", "Past month"],
      ["year", "Past year"],
    ],
  ],
  safe: [
    "Safe search",
    [
      [null, "Safe: default"],
      ["off", "Safe: off"],
      ["moderate", "Safe: moderate"],
      ["strict", "Safe: strict"],
    ],
  ],
} as const;

interface Props {
  filters: Filters;
  /** Gets only the filter that was changed. */
  onChange: (change: Partial<Filters>) => unknown;
}

export function FilterSelects({ filters, onChange }: Props) {
  return (
    <>
      {(["language", "region", "time", "safe"] as const).map((name) => {
        const [label, known] = OPTIONS[name];
        const value = filters[name];
        // The settings file may hold a code that is not offered here.
        const other = known.some(([code]) => code === value) ? [] : [[value, value ?? ""] as const];
        return (
          <Select<string | null>
            label={label}
            value={value}
            options={[...known, ...other]}
            onChange={(chosen) => onChange({ [name]: chosen })}
          />
        );
      })}
    </>
  );
}

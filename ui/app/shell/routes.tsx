// Every screen. A screen with a name has a place in the navigation.
import type { ComponentType } from "preact";
import { Browsers } from "../browser";
import { Calendar } from "../calendar";
import { Circles } from "../circles";
import { Devices } from "../devices";
import { EnginesPage } from "../engines";
import { Feeds } from "../feeds";
import { History } from "../history/History";
import { KeptText } from "../history/KeptText";
import { ImportPage } from "../import/Import";
import { Ledger } from "../ledger/Ledger";
import { Legibility } from "../legibility";
import { Review } from "../review/Review";
import { Reader } from "../search/Reader";
import { Results } from "../search/Results";
import { Start } from "../search/Start";
import { Data } from "../settings/Data";
import { General } from "../settings/General";
import { Privacy } from "../settings/Privacy";
import { Searching } from "../settings/Searching";
import { Sites } from "../settings/Sites";
import { Editor } from "../topics/Editor";

export interface Route {
  path: string;
  view: ComponentType;
  name?: string;
  forGuests?: boolean;
  /** What was typed or chosen there may be private, so "Hide private" starts it afresh. */
  clearsOnHide?: boolean;
}

export const SCREENS: Route[] = [
  { path: "/", view: Start, name: "Search", forGuests: true },
  { path: "/search", view: Results, forGuests: true },
  { path: "/read", view: Reader },
  { path: "/topics", view: Editor, name: "Topics", clearsOnHide: true },
  { path: "/history", view: History, name: "History", clearsOnHide: true },
  { path: "/history/text", view: KeptText },
  { path: "/history/private", view: Review },
  { path: "/ledger", view: Ledger, name: "Sent" },
  { path: "/calendar", view: Calendar, name: "Calendar" },
  { path: "/feeds", view: Feeds, name: "Feeds" },
];

export const SETTINGS: Route[] = [
  { path: "/settings/privacy", view: Privacy, name: "Privacy" },
  { path: "/settings/engines", view: EnginesPage, name: "Engines" },
  { path: "/settings/searching", view: Searching, name: "Searching" },
  { path: "/settings/sites", view: Sites, name: "Sites" },
  { path: "/settings/import", view: ImportPage, name: "Import" },
  { path: "/settings/browsers", view: Browsers, name: "Browsers" },
  { path: "/settings/legibility", view: Legibility, name: "Legibility" },
  { path: "/settings/circles", view: Circles, name: "Circles" },
  { path: "/settings/devices", view: Devices, name: "Devices" },
  { path: "/settings/data", view: Data, name: "Your data" },
  { path: "/settings/general", view: General, name: "General" },
];

// All that a view needs from the shell.
export { call } from "../../api/client";
export { inWindow } from "../../api/credential";
export { plainly, sentence } from "../../api/message";
export { act, changeSettings, choose, isTyping, messageOf, toast, undoChoices } from "./actions";
export { Copyable, Field, Form, Radios, Select, Switch } from "./controls";
export { useDraft } from "./draft";
export { FilePicker, upload } from "./files";
export { Icon } from "./Icon";
export { Card, Empty, Notice, Page, useTitle } from "./layout";
export { Loaded, useCall, useSettled, useTypedCall } from "./loading";
export { More } from "./More";
export { ask, Dialog, Menu } from "./overlays";
export { PrivateHidden } from "./PrivateHidden";
export { navigate, useLocation } from "./router";
export { sitesIn } from "./sites";
export { Slider } from "./Slider";
export { refresh, useOnHide, useShowPrivate, useStatus } from "./state";
export { createStore } from "./store";
export {
  ago,
  clockTime,
  count,
  dateTime,
  enumerated,
  Highlighted,
  HINT_IS,
  isWebAddress,
  OutsideLink,
  percent,
} from "./text";

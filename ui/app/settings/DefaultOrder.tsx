import type { Order } from "../../api/generated";
import { Card, changeSettings, Loaded, Radios, useCall } from "../kit";

const ORDERS = [
  ["personal", "For you", "Ranked on this machine with what you have read."],
  ["engines", "Engines’ order", "As the engines gave them. Blocked sites still stay out."],
] as const;

export function DefaultOrder() {
  return (
    <Card title="Order to start with" lead="Each results page has a switch for the other one.">
      <Loaded of={useCall("settings", {})}>
        {({ results }) => (
          <Radios<Order>
            label="Order to start with"
            value={results.order}
            options={ORDERS}
            onChange={(order) => changeSettings({ results: { order } })}
          />
        )}
      </Loaded>
    </Card>
  );
}

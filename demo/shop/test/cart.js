import assert from "node:assert";
import { total } from "../src/cart.js";

assert.equal(total([{ price: 3, count: 2 }]), 6);
console.log("The total is right.");

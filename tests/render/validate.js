// Runs Khronos's validator on a GLB file. Exits with 1 on any error or warning, and with 77 if
// the validator is not installed.
let validator;
try {
  validator = require("gltf-validator");
} catch {
  process.exit(77);
}
const bytes = new Uint8Array(require("fs").readFileSync(process.argv[2]));
validator.validateBytes(bytes).then((report) => {
  const faults = report.issues.messages.filter((message) => message.severity <= 1);
  for (const fault of faults.slice(0, 20)) {
    console.log(`${fault.code} at ${fault.pointer}: ${fault.message}`);
  }
  process.exit(faults.length > 0 ? 1 : 0);
});

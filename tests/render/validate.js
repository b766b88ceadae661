// Runs Khronos's validator on GLB files. Exits with 1 on any error or warning, and with 77 if
// the validator is not installed.
let validator;
try {
  validator = require("gltf-validator");
} catch {
  process.exit(77);
}
(async () => {
  for (const path of process.argv.slice(2)) {
    const report = await validator.validateBytes(new Uint8Array(require("fs").readFileSync(path)));
    const faults = report.issues.messages.filter((message) => message.severity <= 1);
    for (const fault of faults.slice(0, 20)) {
      console.log(`${path}: ${fault.code} at ${fault.pointer}: ${fault.message}`);
      process.exitCode = 1;
    }
  }
})();

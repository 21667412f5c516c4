import { createRequire } from 'node:module';
import { type Command, Option } from 'commander';

export function addLspCommand(program: Command): void {
  program
    .command('lsp')
    .description('serve an editor as a language server, over standard input and output')
    .option('--stdio', 'has no effect; accepted because many editors pass it')
    .addOption(new Option('--clientProcessId <pid>', 'end when this process does').hideHelp())
    .action(serve);
}

/** Runs the extension's own server, whose bundle lies beside this one and reads the arguments itself. */
function serve(): void {
  process.argv.push('--stdio');
  createRequire(__filename)('./server.js');
}

/** Library names, of any language, that decide when code runs and when a guard dies. */

import { unicode } from '../unicode';

/** With this argument, a function that is handed to a thread runs on the caller's own. */
export const STAYS_ON_THREAD = unicode(
  /^(?:std::)?launch::deferred$|\bFromCurrentSynchronizationContext\(\)$/,
);

/** Functions that run their lambda only if something has failed, or only if nothing has. */
export const RUNS_ON_OUTCOME =
  /scope_?(?:fail|success)|^(?:inspect_err|map_err|(?:unwrap_|ok_)?or_else|catch)$/i;

/** Methods that keep a scope-exit helper from running its lambda. */
export const DISMISSES = 'release|dismiss|cancel|disarm|deactivate|commit';

/** Methods of `optional`, smart pointers and guards themselves that make or end the guard held. */
export const FILLS_HOLDER = /^[eE]mplace$/;
export const RELEASES_GUARD = /^(?:delete|[rR]eset|[eE]nd|Dispose|end_zone|end_query)$/;
/** The method that empties a smart pointer, as assigning null does. */
export const EMPTIES = /^[rR]eset$/;
/** The values that empty such a holder. */
export const NO_GUARD = /^(?:nullptr|(?:std::)?nullopt|\{\})$/;

/** Standard containers, whose `emplace` makes an element from its arguments. One of Tracy's guards names them too. */
export const CONTAINER = unicode(
  /^(?:vector|deque|(?:forward_)?list|queue|stack|(?:unordered_)?map)(?:<(?!thread)(\w+)>)?$/,
);

export const ADDS_ELEMENT = /^(?:(?:push|emplace)(?:_back|_front)?|try_emplace|Push|Add|Emplace)$/;
export const REMOVES_ELEMENT = /^(?:pop(?:_back|_front)?|Pop|erase|reset|delete|clear)$/;

/** What a wrapper often has beside a GPU zone, and is no work: Tracy's CPU zones, and a Vulkan label's struct. */
export const NO_WORK = /^(?:Zone(?:Scoped|Named|Transient|Name|Text|Color)|VkDebug)/;

/** Conditions that another thread or the profiler changes. */
export const CHANGES_BY_ITSELF =
  /^TracyC?IsConnected$|GetProfiler\(\)\.IsConnected\(|Client::is_connected\(|\.load\(/;

/** A destructor may leave its zone open while an error unwinds the stack, since the frame is lost anyway. */
export const IS_UNWINDING = /(?:panicking|uncaught_exceptions?)\(/;

/** Methods that a job system calls on several threads at once, as enkiTS does. */
export const RUNS_ON_WORKERS = /^ExecuteRange$/;

/** Matches the text before a call that a test expects to fail, as in Catch2, doctest, GoogleTest and Boost.Test. */
export const EXPECTS_FAILURE = /(?<!NO)_(?:THROWS?|DEATH)\w*\s*\([^;]*$/;

/** The methods that job systems call on a job which is an object. */
export const JOB_ENTRIES = ['Execute', 'ExecuteRange', 'execute', 'Run', 'run'];

/** Calls that pass a function on without running it. */
export const PASSES_ON = /^(?:move|forward|c?ref|bind|MoveTemp|clone)$/;

/** A function that calls nothing, or only says that it is not implemented. */
export const IS_STUB =
  /\{[^(]*$|\{\s*(?:throw\b|(?:unimplemented|todo|unreachable|panic)!)[^;{}]{0,200};?\s*\}$/;

/** Methods of the standard containers, clocks and smart pointers that never throw. */
export const ACCESSOR = /^(?:Get|GetAddressOf|size|empty|data|c_str|c?begin|c?end|now)$/;

/** Tracy's macros that are given a zone's token and do not keep it, also under an engine's own prefix. */
export const ANNOTATES_ZONE = /CZone(?:Text|Name|Color|Value)$/;

/* Nothing refers to an object's part of GCC's host tables but its position, so
   --gc-sections would drop it. INSERT adds this to the default script. */
SECTIONS {
  .gnu.offload_funcs : { KEEP(*(.gnu.offload_funcs)) }
  .gnu.offload_vars : { KEEP(*(.gnu.offload_vars)) }
  .gnu.offload_ind_funcs : { KEEP(*(.gnu.offload_ind_funcs)) }
} INSERT AFTER .data;

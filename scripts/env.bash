# Source this to use the pinned tools that scripts/setup installed. Without them it changes nothing.

shaderproof_use_pinned_tools() {
  local tools folder folders manifest drivers
  tools=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/.tools
  [[ -f $tools/installed ]] || return 0
  export PATH=$tools/bin:$PATH
  export LD_LIBRARY_PATH=$tools/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  export VK_LAYER_PATH=${VK_LAYER_PATH:-$tools/layers}
  [[ -z ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] || return 0

  # The pinned lavapipe takes the place of the system's. Every other driver stays, from the loader's
  # own search path.
  drivers=$(echo "$tools"/conda/share/vulkan/icd.d/lvp_icd*.json)
  IFS=: read -ra folders <<<"${XDG_CONFIG_HOME:-${HOME:-}/.config}:${XDG_CONFIG_DIRS:-/etc/xdg}:/etc:\
${XDG_DATA_HOME:-${HOME:-}/.local/share}:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}"
  for folder in "${folders[@]}"; do
    for manifest in "$folder"/vulkan/icd.d/*.json; do
      [[ -f $manifest && $manifest != */lvp_icd* ]] && drivers+=:$manifest
    done
  done
  drivers+=${VK_ADD_DRIVER_FILES:+:$VK_ADD_DRIVER_FILES}
  export VK_DRIVER_FILES=$drivers VK_ICD_FILENAMES=$drivers
}
shaderproof_use_pinned_tools
